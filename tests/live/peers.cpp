#include "live/peers.h"

#include <QProcess>
#include <QSslConfiguration>
#include <QSslKey>
#include <netinet/in.h>

#include <system_error>

namespace tidemark {
namespace {

// Before any thread starts, since one may be reading the environment.
[[maybe_unused]] const bool kHasPasswords =
    setenv(kPasswordVariable, kPassword, 1) == 0 && setenv(kWrongPasswordVariable, kWrongPassword, 1) == 0;

template <typename Result>
Result checked(Result result, const char* call) {
    if (result < 0)
        throw std::system_error(errno, std::generic_category(), call);
    return result;
}

sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

Descriptor bindTo(std::uint16_t port, int type) {
    Descriptor bound(socket(AF_INET, type | SOCK_CLOEXEC, 0));
    const int yes = 1;
    setsockopt(bound.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    const sockaddr_in address = loopback(port);
    checked(bind(bound.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "bind");
    return bound;
}

} // namespace

ReservedPort::ReservedPort(int type) : m_socket(bindTo(0, type)) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    checked(getsockname(m_socket.get(), reinterpret_cast<sockaddr*>(&address), &size), "getsockname");
    m_number = ntohs(address.sin_port);
}

Descriptor ReservedPort::listen() const {
    Descriptor listener = bindTo(m_number, SOCK_STREAM);
    checked(::listen(listener.get(), SOMAXCONN), "listen");
    return listener;
}

Descriptor connectTo(std::uint16_t port, int type) {
    Descriptor client(socket(AF_INET, type | SOCK_CLOEXEC, 0));
    const sockaddr_in address = loopback(port);
    checked(connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "connect");
    return client;
}

Descriptor acceptFrom(const Descriptor& listener) {
    return Descriptor(checked(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC), "accept"));
}

void writeAll(const Descriptor& descriptor, std::string_view bytes) {
    while (!bytes.empty())
        bytes.remove_prefix(
            static_cast<std::size_t>(checked(write(descriptor.get(), bytes.data(), bytes.size()), "write")));
}

void runProgram(const std::string& program, const std::vector<std::string>& arguments) {
    QStringList words;
    for (const std::string& argument : arguments)
        words.push_back(QString::fromStdString(argument));
    QProcess process;
    process.start(QString::fromStdString(program), words);
    if (!process.waitForFinished() || process.exitCode() != 0)
        throw std::runtime_error(program + " failed: " + process.readAllStandardError().toStdString());
}

Certificates::Certificates(const std::string& serverName) {
    const auto issue = [](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(),
                         {"req", "-x509", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"});
        runProgram("openssl", arguments);
    };
    const std::string authorityKey = m_folder.path("authority.key");
    issue({"-subj", "/CN=Test authority", "-out", authority(), "-keyout", authorityKey});
    issue({"-subj", "/CN=Test server", "-out", certificate(), "-keyout", key(), "-CA", authority(), "-CAkey",
           authorityKey, "-addext", "subjectAltName=" + serverName, "-addext", "basicConstraints=CA:FALSE"});
}

QSslConfiguration Certificates::serverConfiguration() const {
    QSslConfiguration configuration;
    configuration.setLocalCertificate(QSslCertificate(QByteArray::fromStdString(m_folder.read("server.pem"))));
    configuration.setPrivateKey(QSslKey(QByteArray::fromStdString(m_folder.read("server.key")), QSsl::Ec));
    configuration.setPeerVerifyMode(QSslSocket::VerifyNone);
    return configuration;
}

} // namespace tidemark
