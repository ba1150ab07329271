#include "store/trials.h"

#include "support/hash.h"

namespace acclimate::store {
namespace {

constexpr int schema_version = 1;

constexpr const char* schema = R"(
  DROP TABLE IF EXISTS trials;
  DROP TABLE IF EXISTS files;
  DROP TABLE IF EXISTS contents;
  CREATE TABLE trials (key BLOB PRIMARY KEY, failure BLOB, stopped INTEGER, seconds REAL, cpu_seconds REAL);
  CREATE TABLE files (key BLOB, is_probe INTEGER, name BLOB, hash BLOB, PRIMARY KEY (key, is_probe, name));
  CREATE TABLE contents (hash BLOB PRIMARY KEY, bytes BLOB);
)";

int version_of(Database& database) {
  Statement version(database, "PRAGMA user_version");
  version.step();
  return static_cast<int>(version.number(0));
}

Database open_current(const fs::path& path) {
  Database database(path);
  // The journal alone outlasts a kill; waiting for the disk would only take from the budget.
  database.execute("PRAGMA synchronous = OFF");
  Transaction transaction(database);
  if (version_of(database) != schema_version)
    database.execute(schema + ("PRAGMA user_version = " + std::to_string(schema_version)));
  transaction.commit();
  return database;
}

Database open_or_replace(const fs::path& path) {
  try {
    return open_current(path);
  } catch (const Damaged&) {
    remove_tree(path);
    remove_tree(path.string() + "-journal");
    return open_current(path);
  }
}

} // namespace

Trials::Trials(const fs::path& path) : database_(open_or_replace(path)) {}

std::optional<Measurement> Trials::find(const std::string& key) {
  Statement trial(database_, "SELECT failure, stopped, seconds, cpu_seconds FROM trials WHERE key = ?");
  if (!trial.bind(key).step())
    return std::nullopt;
  Measurement measurement{trial.bytes(0), trial.number(1) != 0, trial.number(2), trial.number(3)};
  Statement files(database_,
                  "SELECT is_probe, name, bytes FROM files JOIN contents USING (hash) WHERE key = ?");
  files.bind(key);
  while (files.step())
    (files.number(0) != 0 ? measurement.probes : measurement.outputs)[files.bytes(1)] = files.bytes(2);
  return measurement;
}

void Trials::put(const std::string& key, const Measurement& measurement) {
  Transaction transaction(database_);
  Statement(database_, "INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?, ?)")
      .bind(key)
      .bind(measurement.failure)
      .bind(measurement.stopped ? 1 : 0)
      .bind(measurement.seconds)
      .bind(measurement.cpu_seconds)
      .step();
  Statement(database_, "DELETE FROM files WHERE key = ?").bind(key).step();
  put_files(key, measurement.outputs, false);
  put_files(key, measurement.probes, true);
  transaction.commit();
}

void Trials::put_files(const std::string& key, const Outputs& files, bool are_probes) {
  for (const auto& [name, bytes] : files) {
    const std::string hash = hash_text(bytes);
    Statement(database_, "INSERT OR IGNORE INTO contents VALUES (?, ?)").bind(hash).bind(bytes).step();
    Statement(database_, "INSERT INTO files VALUES (?, ?, ?, ?)")
        .bind(key)
        .bind(are_probes ? 1 : 0)
        .bind(name)
        .bind(hash)
        .step();
  }
}

} // namespace acclimate::store
