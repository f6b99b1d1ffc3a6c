#include "forms/recent_connections.h"

#include "forms/form_text.h"

#include <QSettings>
#include <QUrl>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr const char* kConnectionsKey = "connections";
constexpr qsizetype kMostConnections = 10;

} // namespace

std::vector<Json> recentConnections() {
    std::vector<Json> inputs;
    for (const QString& text : QSettings().value(kConnectionsKey).toStringList()) {
        if (const Expected<Json> input = parseJson(text.toStdString()); input && input->is_object())
            inputs.push_back(*input);
    }
    return inputs;
}

void rememberConnection(Json input) {
    for (const char* key : {"url", "schema_registry"}) {
        if (input.contains(key))
            input[key] = QUrl(formText(input.value(key, "")))
                             .toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment)
                             .toStdString();
    }
    QStringList texts = QSettings().value(kConnectionsKey).toStringList();
    texts.prepend(formText(toJsonText(input)));
    texts.removeDuplicates();
    QSettings().setValue(kConnectionsKey, texts.mid(0, kMostConnections));
}

} // namespace tidemark
