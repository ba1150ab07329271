find_package(nlohmann_json REQUIRED)

acclimate_layer(report USES project PRIVATE nlohmann_json::nlohmann_json)
if(TARGET acclimate_tuning)
  target_link_libraries(acclimate_report PUBLIC acclimate_tuning)
endif()
