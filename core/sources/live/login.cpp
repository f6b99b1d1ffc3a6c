#include "sources/live/login.h"

#include "sources/credentials.h"

#include <fstream>

namespace tidemark {
namespace {

/// The libraries would only say, at each attempt, that the peer cannot be trusted.
Expected<void> checkCaFile(const std::string& path) {
    std::ifstream file(path);
    if (!file)
        return failure("cannot read {}: {}", path, systemError());
    for (std::string line; std::getline(file, line);) {
        if (line.find("CERTIFICATE-----") != std::string::npos)
            return {};
    }
    return failure("{} holds no certificate in PEM form", path);
}

} // namespace

Expected<std::string> prepareLogin(Channel& channel, bool usesTls) {
    const NetworkSettings& network = channel.input().source.network;
    if (network.caFile.empty())
        return passwordOf(network);
    if (!usesTls)
        channel.warn("ca_file is set, but the connection is not encrypted: use wss://, mqtts:// or, for Kafka, tls");
    return checkCaFile(network.caFile).and_then([&] { return passwordOf(network); });
}

} // namespace tidemark
