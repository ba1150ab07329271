find_library(ISL_LIBRARY isl REQUIRED)
acclimate_layer(analysis USES model PRIVATE "${ISL_LIBRARY}")
# LLVM exports a copy of isl of its own, so the one that matches the headers must come first.
target_link_options(acclimate_analysis INTERFACE "${ISL_LIBRARY}")
