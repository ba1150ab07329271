find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

acclimate_layer(support PRIVATE PkgConfig::xxhash)
acclimate_helper(supervisor supervisor/main.cpp)
add_dependencies(acclimate_support supervisor)
