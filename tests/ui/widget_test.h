#pragma once

#include <QTest>

#include <functional>
#include <map>
#include <string>

namespace tidemark {

/// Each runs the tests of one class, with Qt Test's arguments, and gives the exit status.
inline std::map<std::string, std::function<int(const QStringList&)>>& widgetTests() {
    static std::map<std::string, std::function<int(const QStringList&)>> tests;
    return tests;
}

/// Lets the program run the class `Tests` under the name of its file.
template <typename Tests>
struct WidgetTest {
    explicit WidgetTest(const std::string& name) {
        widgetTests()[name] = [](const QStringList& arguments) {
            Tests tests;
            return QTest::qExec(&tests, arguments);
        };
    }
};

} // namespace tidemark
