#include "sources/live/login.h"

#include "sources/credentials.h"

#include <QFile>
#include <QSslConfiguration>
#include <QSslKey>

namespace tidemark {
namespace {

QByteArray contentOf(const std::string& path) {
    constexpr qint64 kMostBytes = 4 << 20;
    QFile file(QString::fromStdString(path));
    return file.open(QFile::ReadOnly) ? file.read(kMostBytes) : QByteArray();
}

/// The libraries would only say, at each attempt, that the handshake failed.
Expected<void> checkPemFile(const std::string& path, const char* label, std::string_view what) {
    if (!path.empty() && access(path.c_str(), R_OK) != 0)
        return failure("cannot read {}: {}", path, systemError());
    return path.empty() || contentOf(path).contains(label) ? Expected<void>()
                                                           : failure("{} holds no {} in PEM form", path, what);
}

} // namespace

Expected<std::string> prepareLogin(Channel& channel, bool usesTls) {
    const NetworkSettings& network = channel.input().source.network;
    if (!usesTls && !network.registry.starts_with("https:") &&
        !(network.caFile.empty() && network.certificateFile.empty()))
        channel.warn(
            fmt::format("{} is set, but the connection is not encrypted: use wss://, mqtts:// or, for Kafka, tls",
                        network.caFile.empty() ? "cert_file" : "ca_file"));
    return checkPemFile(network.caFile, "CERTIFICATE-----", "certificate")
        .and_then([&] { return checkPemFile(network.certificateFile, "CERTIFICATE-----", "certificate"); })
        .and_then([&] { return checkPemFile(network.privateKeyFile(), "PRIVATE KEY-----", "private key"); })
        .and_then([&] { return keyPasswordOf(network); })
        .and_then([&](const std::string&) { return passwordOf(network); });
}

QSslConfiguration tlsConfigurationOf(const NetworkSettings& network) {
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    tls.setPeerVerifyMode(QSslSocket::VerifyPeer);
    if (!network.caFile.empty())
        tls.setCaCertificates(QSslCertificate::fromData(contentOf(network.caFile)));
    if (network.certificateFile.empty())
        return tls;
    tls.setLocalCertificateChain(QSslCertificate::fromData(contentOf(network.certificateFile)));
    const QByteArray password = QByteArray::fromStdString(keyPasswordOf(network).value_or(""));
    for (const QSsl::KeyAlgorithm algorithm : {QSsl::Rsa, QSsl::Ec}) {
        if (const QSslKey key(contentOf(network.privateKeyFile()), algorithm, QSsl::Pem, QSsl::PrivateKey, password);
            !key.isNull())
            tls.setPrivateKey(key);
    }
    return tls;
}

} // namespace tidemark
