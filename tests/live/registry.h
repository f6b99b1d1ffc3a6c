#pragma once

#include "formats/scenario/json.h"

#include <QTcpServer>
#include <QTcpSocket>
#include <nlohmann/json.hpp>

namespace tidemark {

/// Serves the documented replies of a schema registry.
class MockRegistry : public QTcpServer {
public:
    MockRegistry() {
        listen(QHostAddress::LocalHost);
        connect(this, &QTcpServer::pendingConnectionAvailable, this, [this] {
            QTcpSocket* client = nextPendingConnection();
            connect(client, &QTcpSocket::readyRead, this, [this, client] { answer(*client); });
        });
    }

    std::string url() const { return "http://127.0.0.1:" + std::to_string(serverPort()); }

    /// By path.
    std::map<std::string, Json> replies;
    bool isDown = false;
    std::vector<std::string> requests;

private:
    void answer(QTcpSocket& client) {
        const std::string& request = requests.emplace_back(client.readAll().toStdString());
        const auto reply = replies.find(request.substr(4, request.find_first_of(" ?", 4) - 4));
        const std::string body = reply != replies.end() ? reply->second.dump() : R"({"error_code": 40403})";
        client.write(QByteArray::fromStdString(fmt::format("HTTP/1.1 {} Status\r\nContent-Length: {}\r\n\r\n{}",
                                                           isDown                   ? 503
                                                           : reply != replies.end() ? 200
                                                                                    : 404,
                                                           body.size(), body)));
    }
};

} // namespace tidemark
