# All that it takes to build and test Tidemark without root. docs/install.md has the commands.
name: tidemark
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx_linux-64
  - cmake
  - ninja
  - pkgconf
  - bison
  - re2c
  - qt6-main
  - qt6-charts
  - libgl-devel
  - fonts-conda-ecosystem
  - nlohmann_json
  - simdjson
  - zlib
  - yaml-cpp
  - cli11
  - fmt
  - cpp-expected
  - libabseil
  - mosquitto
  # Kafka 4 refuses a SCRAM login from an older one.
  - librdkafka >=2.6.1
  - libarchive
  - libprotobuf
  - re2
  - gmp
  - nettle
  - snappy
  - sqlite
  - cmark-gfm
  - giflib
  # For the tests.
  - gtest
  - gmock
  - openssl
  - python
