#pragma once

#include "model/scenario.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace tidemark {

/// A file that lasts as long as this object. One at a time.
class TemporaryFile {
public:
    explicit TemporaryFile(std::string_view content) { std::ofstream(m_path, std::ios::binary) << content; }
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile() { std::filesystem::remove(m_path); }

    InputSettings input() const { return {.name = "in", .source = {.path = m_path}}; }

private:
    std::string m_path = testing::TempDir() + "tidemark-input-" + std::to_string(getpid());
};

} // namespace tidemark
