#include "forms/open_data_dialog.h"
#include "support/temporary_folder.h"
#include "ui/widget_test.h"

#include "state/scenario_document.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QTableWidget>
#include <QTemporaryDir>
#include <QTest>
#include <nlohmann/json.hpp>

#include <fstream>

namespace tidemark {

class OpenDataDialogTest : public QObject {
    Q_OBJECT

private slots:
    void asksForTheEngineAndRemembersIt() {
        const TemporaryFolder folder;
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(folder.path()));
        const std::string path = folder.write("in.csv", "ts,v\n1772452800,1\n1772452801,2\n");
        OpenDataDialog first(path);
        QVERIFY(!first.scenarioJson().contains("engine"));
        first.findChild<QComboBox*>("jobEngine")->setCurrentText("Flink SQL");
        first.findChild<QSpinBox*>("jobParallelism")->setValue(4);
        QCOMPARE(first.scenarioJson()["engine"].dump(), R"({"type":"flink-sql","parallelism":4})");
        first.accept();
        QCOMPARE(OpenDataDialog(path).scenarioJson()["engine"].dump(), R"({"type":"flink-sql"})");
        QSettings().clear();
    }

    void proposesEventTimeAndARoundSize() {
        const auto path = write(readings());
        ScenarioDocument document;
        document.replace(proposeScenario(path).value(), path.parent_path());
        QVERIFY(document.isValid() && document.warnings().empty());
        QVERIFY(document.json()["inputs"][0]["path"] == "data.csv");
        QCOMPARE(document.scenario().policy.time, TimeDomain::Event);
        QCOMPARE(document.scenario().policy.window.size, 5 * kSecond);
        QCOMPARE(document.scenario().inputs[0].fields.arrivalField, "arrival");
        QVERIFY(OpenDataDialog(path).scenarioJson() == proposeScenario(path).value());
    }

    void anAbsurdTimeDoesNotStretchTheWindow() {
        const auto path = write(readings() + "4000000000000,1767225700000,a,1\n");
        OpenDataDialog dialog(path);
        dialog.findChild<QComboBox*>("time_field")->setCurrentText("ts");
        QVERIFY(dialog.scenarioJson()["window"]["size"] == "5s");
    }

    void showsDatesAndErrorsAsTheUserChooses() {
        OpenDataDialog dialog(write(readings()));
        QCOMPARE(dialog.findChild<QTableWidget*>()->item(1, 0)->text(), "1767225600100");
        QCOMPARE(dialog.findChild<QTableWidget*>()->item(1, 1)->text(), "2026-01-01 00:00:00.100");
        dialog.findChild<QComboBox*>("time_field")->setCurrentText("device");
        QVERIFY(!canOpen(dialog));
        dialog.findChild<QComboBox*>("time_field")->setCurrentIndex(0);
        QVERIFY(canOpen(dialog));
        QVERIFY(dialog.scenarioJson()["time"] == "processing");
        dialog.findChild<QLineEdit*>("timezone")->setText("Nowhere");
        QVERIFY(!canOpen(dialog));
        QVERIFY(dialog.findChild<QLabel*>("note")->text().contains("time zone"));
    }

    void offersToSortOnlyWhenArrivalsGoBackwards() {
        QVERIFY(OpenDataDialog(write(readings())).findChild<QCheckBox*>("sort")->isHidden());
        OpenDataDialog dialog(write(readings() + "1767225600000,1767225600001,a,1\n"));
        dialog.findChild<QComboBox*>("arrival_field")->setCurrentText("arrival");
        QVERIFY(!dialog.findChild<QCheckBox*>("sort")->isHidden());
        QVERIFY(dialog.scenarioJson()["inputs"][0]["sort"] == true);
        dialog.findChild<QCheckBox*>("sort")->setChecked(false);
        QVERIFY(!dialog.scenarioJson()["inputs"][0].contains("sort"));
    }

    void aMissingFileIsAnInlineError() {
        const std::string path = m_folder.filePath("missing.csv").toStdString();
        const OpenDataDialog dialog(path);
        QVERIFY(!canOpen(dialog));
        QVERIFY(dialog.findChild<QLabel*>("note")->text().contains("No such file"));
        QVERIFY(!proposeScenario(path));
    }

private:
    /// Ten events a second.
    static std::string readings() {
        std::string text = "ts,arrival,device,value\n";
        for (std::int64_t i = 0; i < 400; ++i) {
            const std::int64_t time = 1'767'225'600'000 + 100 * i;
            text += fmt::format("{},{},{},{}\n", time, time + 30 + i % 7, i % 2 == 0 ? "a" : "b", i % 13);
        }
        return text;
    }

    static bool canOpen(const OpenDataDialog& dialog) {
        return dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open)->isEnabled();
    }

    std::filesystem::path write(const std::string& text) const {
        std::filesystem::path path = m_folder.filePath("data.csv").toStdString();
        std::ofstream(path) << text;
        return path;
    }

    QTemporaryDir m_folder;
};

const WidgetTest<OpenDataDialogTest> kOpenDataDialogTest("open_data_dialog_test");

} // namespace tidemark

#include "open_data_dialog_test.moc"
