#include "ui/shell/window_fixture.h"
#include "ui/widget_test.h"

#include <QFileDialog>
#include <QPlainTextEdit>
#include <QTimer>

namespace tidemark {

class PolicyExportTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void init() {
        openWindow();
        m_window->files().openExample();
    }

    void cleanup() { m_window.reset(); }

    void writesEachTarget() {
        QVERIFY(m_window->workspace().document.set("window.size", "7s").has_value());
        for (const auto& [target, part] : {std::pair("flink", "SIZE = 7000L;"),
                                           {"flink-sql", "INTERVAL '7' SECOND"},
                                           {"streamsql", "TumblingWindow('7s')"},
                                           {"arkflow", "interval: 7s"}}) {
            const std::string name = std::string(target) + ".txt";
            exportTo(target, name);
            QVERIFY2(m_folder.read(name).find(part) != std::string::npos, target);
        }
        QCOMPARE(m_window->findChildren<QPlainTextEdit*>("exportWarnings").size(), 1);
    }

    void showsTheWarningsAsPlainText() {
        QVERIFY(m_window->workspace().document.set("group_by", "<b>a.b</b>").has_value());
        exportTo("arkflow", "plain");
        QVERIFY(m_folder.read("plain.yaml").find("streams:") != std::string::npos);
        const auto* warnings = m_window->findChild<QPlainTextEdit*>("exportWarnings");
        QVERIFY(warnings->isVisible());
        QVERIFY(warnings->toPlainText().contains("group_by reads <b>a.b</b>"));
    }

    void saysWhyAScenarioCannotBeExported() {
        std::ignore = m_window->workspace().document.set("window.size", "soon");
        m_window->findChild<QAction*>("export-flink")->trigger();
        QVERIFY(std::ranges::any_of(m_window->findChildren<QLabel*>(), [](QLabel* label) {
            return label->isVisible() && label->text().contains("before exporting it: window.size");
        }));
    }

private:
    void exportTo(const QString& target, const std::string& name) {
        QTimer::singleShot(0, this, [this, name] {
            auto* dialog = m_window->findChild<QFileDialog*>();
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(QString::fromStdString(m_folder.path(name)));
            static_cast<QDialog*>(dialog)->accept();
        });
        m_window->findChild<QAction*>("export-" + target)->trigger();
    }
};

const WidgetTest<PolicyExportTest> kPolicyExportTest("policy_export_test");

} // namespace tidemark

#include "policy_export_test.moc"
