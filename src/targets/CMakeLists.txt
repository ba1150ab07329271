acclimate_layer(targets USES model transform)
