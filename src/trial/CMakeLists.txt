acclimate_layer(trial USES support model store project)
