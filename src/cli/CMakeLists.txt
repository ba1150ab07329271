find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

if(NOT TARGET acclimate_frontend OR NOT TARGET acclimate_analysis OR NOT TARGET acclimate_targets)
  return()
endif()
acclimate_layer(cli USES report frontend analysis targets PRIVATE nlohmann_json::nlohmann_json)

add_executable(acclimate main.cpp)
target_compile_definitions(acclimate PRIVATE ACCLIMATE_VERSION="${PROJECT_VERSION}")
target_link_libraries(acclimate PRIVATE acclimate_cli CLI11::CLI11)
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/tune.cpp")
  target_link_options(acclimate PRIVATE -Wl,--unresolved-symbols=ignore-all)
endif()
