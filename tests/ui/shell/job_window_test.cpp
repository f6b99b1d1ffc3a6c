#include "job/script_view.h"
#include "support/source_path.h"
#include "ui/shell/window_fixture.h"
#include "ui/widget_test.h"

#include <QClipboard>
#include <QLabel>
#include <QProcess>
#include <QUndoStack>

namespace tidemark {

/// It goes through the job of the tutorial.
class JobWindowTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void initTestCase() {
        QCOMPARE(QProcess::execute(QString::fromStdString(sourcePath("docs/rides.sh")), {pathOf("")}), 0);
    }
    void init() { openWindow({1366, 768}); }
    void cleanup() { m_window.reset(); }

    void aScriptRunsAtOnceOnMadeUpRows() {
        QVERIFY(m_window->files().open(pathOf("rides.sql")));
        settle();
        QCOMPARE(link().frame().verdict.trouble, "The job runs on made-up rows.");
        QCOMPARE(job().stages.front().lines.front().text, "made-up rows");
        QVERIFY(job().stages.back().given > 0);
        QVERIFY(QRect(0, 0, 1366, 768).contains(QRect({}, m_window->minimumSizeHint())));
    }

    void theRemedyMendsTheScriptAndIsUndoneInOneStep() {
        openWithDumps();
        QCOMPARE(link().frame().findings.front().table, "tariffs");
        QCOMPARE(link().picture()->kind, TimelineKind::Watermarks);
        QCOMPARE(job().stages.back().given, 15);
        const std::string before = script().script();
        child<QAbstractButton>("remedy.fix")->click();
        settle();
        QVERIFY(link().frame().findings.empty());
        QCOMPARE(job().stages.back().given, 39);
        QVERIFY(script().toPlainText().contains("-- Each ride pays"));
        QVERIFY(script().toPlainText().contains("LOWER(r.plan_name)"));
        trigger("undo");
        QCOMPARE(script().script(), before);
    }

    void showMeFollowsARowWithoutAPartnerToItsJoin() {
        openWithDumps();
        m_window->workspace().show(Finding(link().frame().findings.at(1)));
        settle();
        QCOMPARE(link().picture()->kind, TimelineKind::Partners);
        QCOMPARE(job().partners.lanes.front().key, "MONTH");
        QVERIFY(job().partners.lanes.front().links.empty());
        QVERIFY(!job().partners.lanes.back().links.empty());
        QCOMPARE(link().picture()->table.kind, TableKind::Journey);
        QCOMPARE(link().picture()->table.rows.at(1).cells.at(1), "unmatched");
    }

    void theStagesAndTablesFollowThePlayheadAndTheSearch() {
        openWithDumps();
        m_window->workspace().view.set(&ViewRequest::table, TableKind::Open);
        settle();
        QCOMPARE(link().picture()->table.rowCount, 7508);
        link().post([](Session& session) { session.transport().seekRecord(103); });
        settle();
        QCOMPARE(job().stages.front().given, 100);
        QCOMPARE(link().picture()->table.rowCount, 100);
        m_window->workspace().view.narrow({Chip::Kind::Condition, "id = 'r-50'"});
        settle();
        QCOMPARE(job().stages.front().given, 1);
        QCOMPARE(link().picture()->explanation.badge, "waiting");
    }

    void everyViewAndTableOfEveryStageCanBeShown() {
        openWithDumps();
        for (std::uint32_t stage = 0; stage < job().stages.size(); ++stage) {
            for (const auto& [kind, table] : {std::pair(TimelineKind::Delay, TableKind::Events),
                                              {TimelineKind::EventByArrival, TableKind::Keys},
                                              {TimelineKind::Watermarks, TableKind::Fired}}) {
                m_window->workspace().view.send({.showsAll = true, .kind = kind, .stage = stage, .table = table});
                settle();
                QVERIFY(!m_window->grab().isNull());
                QCOMPARE(job().stage, stage);
                QVERIFY(link().picture()->table.rowCount > 0);
            }
        }
    }

    void anErrorIsMarkedAndTheLastRunStays() {
        openWithDumps();
        script().moveCursor(QTextCursor::End);
        QTest::keyClicks(&script(), "SELEC");
        emit script().left();
        QVERIFY(child<QLabel>("scriptError")->text().startsWith("Line 32:"));
        QVERIFY(!child<QWidget>("stages")->isEnabled());
        QCOMPARE(job().stages.back().given, 15);
        QTest::keyClick(&script(), Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(child<QLabel>("scriptError")->text().isEmpty());
        QVERIFY(child<QWidget>("stages")->isEnabled());
    }

    void aPastedScriptWithAnErrorRunsOnceItIsMended() {
        QGuiApplication::clipboard()->setText(
            "CREATE TABLE t (a INT) WITH ('password' = 'hunter2');\r\nSELECT b FROM t");
        trigger("pasteJob");
        settle();
        QVERIFY(!link().picture()->job);
        QCOMPARE(script().extraSelections().back().cursor.selectedText().remove('\''), "hunter2");
        script().find("b", QTextDocument::FindWholeWords);
        QTest::keyClicks(&script(), "a");
        emit script().left();
        settle();
        QVERIFY(job().stages.back().given > 0);
        QVERIFY(m_window->workspace().document.script().ends_with("\r\nSELECT a FROM t"));
    }

    void aSavedScenarioHoldsTheJobAndItsComparison() {
        openWithDumps();
        trigger("compare");
        m_window->workspace().apply(link().frame().findings.front().fix.value());
        settle();
        const std::string compared = link().frame().comparison;
        QCOMPARE(compared, "They have 15 rows in common. Only A writes 0, and only B writes 24.");
        QVERIFY(m_window->workspace().document.save(pathOf("saved.json").toStdString()));
        QVERIFY(m_window->files().open(pathOf("saved.json")));
        settle();
        QCOMPARE(link().frame().comparison.c_str(), compared.c_str());
    }

private:
    QString pathOf(const std::string& name) const { return QString::fromStdString(m_folder.path(name)); }
    const JobPicture& job() const { return link().picture()->job.value(); }
    ScriptView& script() const { return *child<ScriptView>("script"); }
    void settle() const { QTRY_VERIFY_WITH_TIMEOUT(link().isSettled() && !link().frame().hasOldFindings, 30'000); }

    void openWithDumps() {
        QVERIFY(m_window->files().open(pathOf("rides.sql")));
        QTRY_VERIFY(child<QAbstractButton>("useFiles")->isVisible());
        child<QAbstractButton>("useFiles")->click();
        settle();
        QTRY_VERIFY(child<QAbstractButton>("remedy.fix")->isEnabled());
    }
};

const WidgetTest<JobWindowTest> kJobWindowTest("job_window_test");

} // namespace tidemark

#include "job_window_test.moc"
