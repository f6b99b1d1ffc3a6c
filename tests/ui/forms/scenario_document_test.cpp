#include "state/scenario_document.h"
#include "ui/widget_test.h"

#include <QSignalSpy>
#include <QTemporaryDir>
#include <QTest>
#include <QUndoStack>
#include <nlohmann/json.hpp>

#include <fstream>

namespace tidemark {

class ScenarioDocumentTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        m_document.replace(Json::parse(R"({"inputs": [{"path": "a.csv"}], "window": {"size": "5s"}})"), folder());
    }

    void keepsTheLastValidScenario() {
        const QSignalSpy edits(&m_document, &ScenarioDocument::edited);
        const QSignalSpy changes(&m_document, &ScenarioDocument::scenarioChanged);
        for (const char* text : {"7", "7s", "7000ms", "7x"})
            QVERIFY(m_document.set("window.size", text));
        QCOMPARE(edits.count(), 4);
        QCOMPARE(changes.count(), 1);
        QCOMPARE(m_document.scenario().policy.window.size, 7 * kSecond);
        QVERIFY(!m_document.errorAt("window.size").empty());
        QVERIFY(!m_document.save(folder() / "invalid.json"));
    }

    void mergesARunOfEditsOnly() {
        std::ignore = m_document.set("window.size", "6s");
        std::ignore = m_document.set("window.size", "7s");
        m_document.finishEdit();
        std::ignore = m_document.set("window.size", "8s");
        std::ignore = m_document.setAll({{"window.size", "9s"}, {"group_by", "key"}}, "Both");
        QVERIFY(!m_document.setAll({{"window.size", "1s"}, {"nonsense", "1"}}, "Neither"));
        for (const int seconds : {8, 7, 5}) {
            QVERIFY(m_document.isModified());
            m_document.undoStack()->undo();
            QCOMPARE(m_document.scenario().policy.window.size, seconds * kSecond);
        }
        QVERIFY(!m_document.isModified());
    }

    void savingElsewhereKeepsTheSameFileThroughUndo() {
        const Scenario original = m_document.scenario();
        std::ignore = m_document.set("window.size", "6s");
        const Scenario saved = m_document.scenario();
        std::filesystem::create_directory(folder() / "sub");
        QVERIFY(m_document.save(folder() / "sub/s.json"));
        QVERIFY(!m_document.isModified());
        QVERIFY(m_document.json()["inputs"][0]["path"] == "../a.csv");
        QVERIFY(m_document.scenario() == saved);
        m_document.undoStack()->undo();
        QVERIFY(m_document.scenario() == original);
        QVERIFY(m_document.load(folder() / "sub/s.json"));
        QVERIFY(m_document.scenario() == saved);
    }

    void anInvalidFileChangesNothing() {
        const Json before = m_document.json();
        std::ofstream(folder() / "bad.json") << R"({"inputs": [{"pth": "a.csv"}]})";
        const auto loaded = m_document.load(folder() / "bad.json");
        QVERIFY(!loaded);
        QVERIFY(loaded.error().message.find("inputs[0].pth") != std::string::npos);
        QVERIFY(m_document.json() == before);
    }

private:
    std::filesystem::path folder() const { return m_folder.path().toStdString(); }

    QTemporaryDir m_folder;
    ScenarioDocument m_document;
};

const WidgetTest<ScenarioDocumentTest> kScenarioDocumentTest("scenario_document_test");

} // namespace tidemark

#include "scenario_document_test.moc"
