acclimate_layer(model)
