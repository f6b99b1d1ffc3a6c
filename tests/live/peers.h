#pragma once

#include "formats/descriptor.h"
#include "support/temporary_folder.h"

#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <vector>

class QSslConfiguration;

namespace tidemark {

/// The variable that holds `kPassword` in every test, and one that holds `kWrongPassword`.
constexpr const char* kPasswordVariable = "TIDEMARK_TEST_PASSWORD";
constexpr const char* kWrongPasswordVariable = "TIDEMARK_TEST_WRONG_PASSWORD";
constexpr const char* kPassword = "open sesame";
constexpr const char* kWrongPassword = "open barley";

/// A loopback port that is kept from other programs. It refuses connections unless a server of the test listens on it.
class ReservedPort {
public:
    explicit ReservedPort(int type = SOCK_STREAM);

    std::uint16_t number() const { return m_number; }
    std::string address() const { return "127.0.0.1:" + std::to_string(m_number); }
    /// The server is down again once the descriptor is closed.
    Descriptor listen() const;

private:
    Descriptor m_socket;
    std::uint16_t m_number = 0;
};

Descriptor connectTo(std::uint16_t port, int type = SOCK_STREAM);
Descriptor acceptFrom(const Descriptor& listener);
void writeAll(const Descriptor& descriptor, std::string_view bytes);

/// Throws unless it succeeds.
void runProgram(const std::string& program, const std::vector<std::string>& arguments);

/// A new authority, and a server's certificate signed by it.
class Certificates {
public:
    explicit Certificates(const std::string& serverName = "IP:127.0.0.1");

    std::string authority() const { return m_folder.path("authority.pem"); }
    std::string certificate() const { return m_folder.path("server.pem"); }
    std::string key() const { return m_folder.path("server.key"); }
    QSslConfiguration serverConfiguration() const;

private:
    TemporaryFolder m_folder;
};

} // namespace tidemark
