#include "sources/client_config.h"

#include "sources/java_properties.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;
using testing::Pair;

std::map<std::string, std::string> javaPropertiesIn(std::string_view text) {
    std::map<std::string, std::string> values;
    for (const auto& [name, property] : readJavaProperties(text))
        values[name.toStdString()] = property.value.toStdString();
    return values;
}

TEST(JavaProperties, HaveJavasSeparatorsEscapesAndLines) {
    EXPECT_THAT(javaPropertiesIn("a 1\rb : =2 \r\n\fc\\ d=\\u00e9\\t\\x\n! e=no \\\nf=1\\\n   #2\\\\\ng\na\t3"),
                ElementsAre(Pair("a", "3"), Pair("b", "=2 "), Pair("c d", "é\tx"), Pair("f", "1#2\\"), Pair("g", "")));
    EXPECT_THAT(javaPropertiesIn("a=\xe9\\\n\nb=\\"), ElementsAre(Pair("a", "é"), Pair("b", "")));
}

TEST(ClientConfig, CarriesEverythingOverButItsSecrets) {
    const ClientConfig config = readClientConfig(R"(bootstrap.servers=SASL_SSL://b1:9093,b2:9093
security.protocol = SASL_SSL
sasl.mechanism=SCRAM-SHA-512
sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required \
    username="ann" password="hunter2";
ssl.truststore.location=trust.jks
schema.registry.url=https://reg:hunter2@registry.example
odd.token=hunter2)");
    EXPECT_THAT(config.settings,
                IsSupersetOf({Pair("brokers", "b1:9093,b2:9093"), Pair("tls", "true"), Pair("username", "ann"),
                              Pair("schema_registry", "https://registry.example"), Pair("registry_username", "reg")}));
    EXPECT_THAT(config.warnings, Contains(HasSubstr("trust.jks is not a PEM file")));
    EXPECT_THAT(testing::PrintToString(config.settings) + testing::PrintToString(config.warnings),
                Not(HasSubstr("hunter2")));
}

TEST(ClientConfig, KeepsTlsHoweverItIsWritten) {
    for (const std::string line :
         {"# C:\\certs\\\nsecurity.protocol=SSL", "security.protocol SSL", "security.protocol:SSL ",
          "security.protocol=S\\\n  SL", "security.protocol=SSL # a remark"}) {
        const std::string text = "bootstrap.servers b:9093\n" + line;
        EXPECT_TRUE(isClientConfig(text));
        EXPECT_THAT(readClientConfig(text).settings, ElementsAre(Pair("brokers", "b:9093"), Pair("tls", "true")))
            << line;
    }
    EXPECT_FALSE(isClientConfig("streams:\n  - input:\n      bootstrap.servers: b:9093\n"));
    EXPECT_THAT(readClientConfig("\nssl.ca.location=C:\\users\\ca.pem").warnings,
                Contains(HasSubstr("line 2: Java refuses")));
}

TEST(ClientConfig, TheRegistryMayInheritTheLogin) {
    EXPECT_THAT(readClientConfig(R"(security.protocol=SASL_SSL
sasl.mechanism=PLAIN
sasl.jaas.config=PlainLoginModule required password="username='no'" username=ann;
schema.registry.url=https://registry.example
basic.auth.credentials.source=SASL_INHERIT)")
                    .settings,
                IsSupersetOf({Pair("registry_username", "ann"), Pair("registry_password_env", "KAFKA_PASSWORD")}));
}

TEST(ClientConfig, ShowsNoSecretWhereverASlipPutsIt) {
    for (const std::string slip :
         {"ssl.keystore.key=-----BEGIN PRIVATE KEY-----\nMIIEhunter2+AQ\nhunter2==\n-----END PRIVATE KEY-----",
          "ssl.keystore.location=-----BEGIN PRIVATE KEY----- hunter2", "client.id=me\\\nsasl.password=hunter2",
          "sasl.password=\nmy.hunter2", "sasl.jaas.config=Module username=\"ann password='hunter2'\";",
          "bootstrap.servers=ann:hunter2@b:9092", "schema.registry.url=https://hunter2@r?code=hunter2#hunter2",
          "schema.registry.url=https://ann:1/hunter2@r",
          "schema.registry.url=https://r\nbasic.auth.user.info=hunter2"}) {
        const ClientConfig config = readClientConfig("security.protocol=SASL_SSL\nsasl.mechanism=PLAIN\n" + slip);
        EXPECT_THAT(testing::PrintToString(config.settings) + testing::PrintToString(config.warnings),
                    Not(HasSubstr("hunter2")));
    }
    EXPECT_THAT(readClientConfig("linger.ms=5\nMIIE\nAQ==").warnings,
                ElementsAre(HasSubstr("linger.ms"), HasSubstr("secret: 2, 3")));
}

} // namespace
} // namespace tidemark
