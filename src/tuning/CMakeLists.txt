if(NOT TARGET acclimate_frontend OR NOT TARGET acclimate_analysis OR NOT TARGET acclimate_targets)
  return()
endif()
acclimate_layer(tuning USES support model store project trial frontend analysis instrument targets search)
