find_package(SQLite3 REQUIRED)
acclimate_layer(store USES support model PRIVATE SQLite::SQLite3)
