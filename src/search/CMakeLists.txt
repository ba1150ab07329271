acclimate_layer(search USES model)
