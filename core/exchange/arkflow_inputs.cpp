#include "exchange/arkflow_inputs.h"

#include "exchange/foreign_duration.h"
#include "exchange/logins.h"
#include "formats/atomic_file.h"
#include "model/address.h"

namespace tidemark::importing {
namespace {

namespace fs = std::filesystem;

constexpr double kSlowestRate = 1e-6;
constexpr double kFastestRate = 1e9;

/// Converts one input, other than `multiple_inputs`.
class InputConverter {
public:
    InputConverter(YamlSection& input, const fs::path& folder, Draft& draft)
        : m_input(input), m_folder(folder), m_draft(draft) {}

    Json convert(const std::string& type) {
        if (const std::string name = m_input.text("name").value_or(""); !name.empty())
            m_json["name"] = name;
        if (type == "generate")
            generate();
        else if (type == "file" || type == "json" || type == "csv")
            file(type);
        else if (type == "mqtt")
            mqtt();
        else if (type == "kafka")
            kafka();
        else if (type == "websocket")
            websocket();
        else
            m_draft.warn(lineOf("type"), "the input {} does not carry over", firstWord(type));
        if (m_json.contains("type"))
            m_input.dropRest(m_draft);
        return m_json;
    }

private:
    int lineOf(std::string_view key) const { return m_input.origin(key).line; }

    void generate() {
        const std::string context = m_input.requiredText("context");
        Json record = parseJson(context).value_or(Json());
        if (!record.is_object()) {
            m_draft.warn(lineOf("context"), "the context is not a JSON object, so it is sent as the field value");
            record = {{"value", context}};
        }
        const double interval = foreignNanoseconds(m_input.requiredText("interval"), m_input.origin("interval"));
        const std::int64_t batch = m_input.integer("batch_size").value_or(1);
        const std::optional<std::int64_t> count = m_input.integer("count");
        if (batch == 0 || count.value_or(batch) < batch)
            refuse(lineOf(batch == 0 ? "batch_size" : "count"),
                   "this input sends nothing: batch_size must be at least 1, and count at least batch_size");
        if (batch > 1)
            m_draft.warn(lineOf("batch_size"), "batch_size carries over as a rate: the messages come evenly spaced");
        if (!count)
            m_draft.warn(lineOf("type"), "this input has no count, so its generator never ends");
        const double wanted = static_cast<double>(batch) * 1e9 / std::max(interval, 0.001);
        const double rate = std::clamp(wanted, kSlowestRate, kFastestRate);
        if (rate != wanted)
            m_draft.warn(lineOf("interval"), "the rate is beyond a generator's range, and becomes {} a second", rate);
        // ArkFlow sends only whole batches.
        m_json.update({{"type", "generator"},
                       {"rate", rate},
                       {"count", count.value_or(0) / batch * batch},
                       {"template", record}});
    }

    /// ArkFlow has had `path` both in the input and in its `input_type`.
    void file(std::string format) {
        std::optional<YamlSection> nested = m_input.section("input_type");
        YamlSection& place = nested ? *nested : m_input;
        if (nested)
            format = nested->requiredText("type");
        const std::string path = place.requiredText("path");
        const int line = place.origin("path").line;
        const bool isRemote = path.find("://") != std::string::npos;
        if (isRemote || (format != "file" && format != "json" && format != "csv")) {
            m_draft.warn(line, "this {} file does not carry over: only local JSON and CSV files are read",
                         isRemote ? "remote" : firstWord(format));
            return;
        }
        m_json.update({{"type", "file"}, {"path", locate(path, line)}});
        if (format == "csv")
            m_json["format"] = "csv";
        if (!m_input.flag("close_on_eof").value_or(true))
            m_json["follow"] = true;
        if (!m_input.flag("start_from_beginning").value_or(true))
            m_input.drop("start_from_beginning", "the file is read from its start", m_draft);
        if (nested)
            nested->dropRest(m_draft);
    }

    /// ArkFlow starts from its working directory, which may be the configuration's folder or the present one.
    std::string locate(const fs::path& path, int line) {
        const auto from = [&](const fs::path& folder) {
            return resolvedPath((folder / path).parent_path()) / path.filename();
        };
        std::error_code ignored;
        for (const fs::path& folder : {m_folder, fs::path()}) {
            if (fs::exists(from(folder), ignored))
                return from(folder);
        }
        m_draft.warn(line, "there is no file {}", from(m_folder).string());
        return from(m_folder);
    }

    void mqtt() {
        Login login;
        std::string host = addressAt("host", login);
        const std::int64_t port = m_input.integer("port").value_or(1883);
        if (host.find("://") == std::string::npos)
            host = "mqtt://" + (std::ranges::count(host, ':') > 1 && host[0] != '[' ? "[" + host + "]" : host);
        m_json.update(
            {{"type", "mqtt"}, {"url", fmt::format("{}:{}", host, port)}, {"topics", m_input.requiredList("topics")}});
        logIn(login, "host");
    }

    void kafka() {
        m_json.update({{"type", "kafka"},
                       {"brokers", m_input.requiredList("brokers")},
                       {"topics", m_input.requiredList("topics")},
                       {"from", m_input.flag("start_from_latest").value_or(false) ? "latest" : "earliest"}});
        // Here, because the scenario's check of a list repeats an item that is in it twice.
        for (const std::string& broker : m_input.requiredList("brokers")) {
            if (const Expected<Address> address = parseAddress(broker, 9092); !address)
                refuse(lineOf("brokers"), "a broker {}", address.error().message);
        }
        m_input.drop("consumer_group", "Tidemark joins no group, and commits no offsets", m_draft);
        logIn({}, "brokers");
    }

    void websocket() {
        Login login;
        const std::string url = addressAt("url", login);
        m_json.update({{"type", "websocket"}, {"url", url}});
        if (const std::optional<std::int64_t> seconds = m_input.integer("timeout"))
            m_json["connect_timeout"] = fmt::format("{}s", *seconds);
        logIn(login, "url");
    }

    /// The URL or host under `key`, without any part that may be a secret.
    std::string addressAt(std::string_view key, Login& login) {
        std::string url = takeUserInfo(m_input.requiredText(key), login);
        for (const std::string& name : takeSecretParameters(url))
            m_draft.warn(lineOf(key), "the URL's parameter {} is left out, because it may be a secret", name);
        if (!login.user.empty() && login.password.empty() && !m_input.text("password")) {
            m_draft.warn(lineOf(key), "the URL's user is left out, because without a password it may be a token");
            login = {};
        }
        return url;
    }

    void logIn(Login login, std::string_view addressKey) {
        const std::optional<std::string> password = m_input.text("password");
        login = {m_input.text("username").value_or(login.user), password.value_or(login.password)};
        const int line = lineOf(password ? "password" : addressKey);
        if (!login.user.empty())
            m_json["username"] = login.user;
        if (login.password.empty())
            return;
        if (login.user.empty()) {
            m_draft.warn(line, "the password does not carry over: set username and password_env");
            return;
        }
        const std::string variable = passwordVariable(login.password, m_json.value("name", m_json.value("type", "")));
        m_json["password_env"] = variable;
        m_draft.warn(line,
                     "the password is not copied: put it in the environment variable {}, which password_env names",
                     variable);
    }

    YamlSection& m_input;
    const fs::path& m_folder;
    Draft& m_draft;
    Json m_json = Json::object();
};

} // namespace

std::vector<ArkFlowInput> readArkFlowInputs(YamlSection& input, const fs::path& folder, Draft& draft) {
    const std::string type = input.requiredText("type");
    if (type != "multiple_inputs")
        return {{InputConverter(input, folder, draft).convert(type), input.origin()}};
    const YamlNode* list = input.take("inputs");
    const Origin origin = input.origin("inputs");
    if (list == nullptr || list->kind != YamlNode::Kind::List)
        refuse(origin.line, "{} must list the inputs, each after a dash", origin.name);
    std::vector<ArkFlowInput> inputs;
    for (std::size_t i = 0; i < list->children.size(); ++i) {
        YamlSection item(list->children[i], fmt::format("{}[{}]", origin.name, i));
        std::ranges::move(readArkFlowInputs(item, folder, draft), std::back_inserter(inputs));
    }
    input.dropRest(draft);
    return inputs;
}

} // namespace tidemark::importing
