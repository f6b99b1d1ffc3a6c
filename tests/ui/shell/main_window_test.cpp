#include "forms/open_data_dialog.h"
#include "panels/tune_panel.h"
#include "runtime/session.h"
#include "support/loopback_client.h"
#include "tables/page_model.h"
#include "ui/shell/window_fixture.h"
#include "ui/widget_test.h"

#include <QComboBox>
#include <QLabel>

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QMessageBox>
#include <QTabBar>
#include <QTableView>
#include <QTimer>

namespace tidemark {

class MainWindowTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void init() {
        openWindow();
        new QAbstractItemModelTester(table(), m_window.get());
    }

    void cleanup() { m_window.reset(); }

    void opensAFileAndFollowsTheForms() {
        const std::string data = m_folder.write("e.csv", "time,arrival,key,value\n"
                                                         "1767268801000,1767268801000,a,1\n"
                                                         "1767268807000,1767268807100,a,2\n"
                                                         "1767268802000,1767268808000,b,4\n");
        QTimer::singleShot(0, this, [] { qobject_cast<OpenDataDialog*>(QApplication::activeModalWidget())->accept(); });
        QVERIFY(m_window->files().open(QString::fromStdString(data)));
        type("window.size", "5s");
        type("watermark.max_out_of_orderness", "0s");
        trigger("end");
        QTRY_COMPARE(counter("lostCount"), "1");
        QTRY_COMPARE(counter("onTimeCount"), "2");
        type("allowed_lateness", "3s");
        QTRY_COMPARE(counter("lostCount"), "0");
        QCOMPARE(counter("lateCount"), "1");
        trigger("undo");
        QTRY_COMPARE(counter("lostCount"), "1");
    }

    void startsWithSomethingToSee() {
        m_window->files().openExample();
        QTRY_VERIFY(link().isUpToDate() && !link().frame().isStale);
        QVERIFY(link().frame().isPlaying);
        QVERIFY(link().picture()->counts.of(Fate::Late) > 0);
        QVERIFY(link().picture()->counts.lost() > 0);
    }

    void stepsAndShowsEveryTable() {
        m_window->files().openExample();
        trigger("restart");
        trigger("step");
        QTRY_VERIFY(link().isSettled() && !link().frame().isPlaying);
        const Seq seq = link().picture()->position.seq;
        trigger("step");
        QTRY_COMPARE(link().picture()->position.seq, seq + 1);
        trigger("end");
        child<QAbstractButton>("lostCount")->click();
        QTRY_VERIFY(link().isSettled());
        QCOMPARE(table()->page().rowCount, link().picture()->counts.lost());
        child<QAbstractButton>("onTimeCount")->click();
        QTRY_COMPARE(table()->page().rowCount, link().picture()->counts.records);
    }

    void leadsFromAFindingToAKeptEvent() {
        openExampleAtEnd();
        child<QAbstractButton>("dropped_events.show")->click();
        QTRY_COMPARE(child<QLabel>("inspectorBadge")->text(), "dropped");
        child<QTabBar>("inspectorTabs")->setCurrentIndex(1);
        QTRY_VERIFY(child<QAbstractButton>("keepWith0")->isVisible());
        child<QAbstractButton>("keepWith0")->click();
        QTRY_COMPARE(child<QLabel>("inspectorBadge")->text(), "late");
        QTRY_COMPARE(counter("lostCount"), "0");
    }

    void tunesAndComparesWithThePinnedPolicy() {
        openExampleAtEnd();
        trigger("compare");
        trigger("tune");
        QTRY_VERIFY(child<QLabel>("verdict")->text().startsWith("The least for the goal"));
        QTRY_VERIFY(!link().frame().hasOldFindings);
        QVERIFY(child<QLabel>("remedy")->text().contains(QString::fromStdString(link().frame().remedy.fix.label)));
        child<QAbstractButton>("applyAdvice")->click();
        QTRY_COMPARE(counter("lostCount"), "1");
        QTRY_VERIFY(child<QLabel>("comparison")->text().contains("B 1."));
        QVERIFY(child<QWidget>("pinnedTimeline")->isVisible());
        trigger("tune");
        const auto* tabs = child<QTabBar>("tableTabs");
        QTRY_VERIFY(tabs->rect().contains(tabs->tabRect(tabs->currentIndex())));
    }

    void runsAQueryAsItIsTyped() {
        openExampleAtEnd();
        child<QAbstractButton>("join.button")->click();
        QTRY_VERIFY(child<QLabel>("joinCaption")->text().contains(" row"));
        QTest::keyClicks(child<QWidget>("join.query"), " WHERE )");
        QVERIFY(child<QWidget>("join.query")->accessibleDescription().contains("line 2, column 20"));
    }

    void saysWhyAFileDoesNotOpen() {
        const std::string path = m_folder.write("s.json", R"({"version": 1, "inputs": [], "windw": {}})");
        QVERIFY(!m_window->files().open(QString::fromStdString(path)));
        QVERIFY(std::ranges::any_of(m_window->findChildren<QLabel*>(), [](QLabel* label) {
            return label->isVisible() && label->text().contains("windw");
        }));
    }

    void asksBeforeItListens() {
        const QString path = QString::fromStdString(m_folder.write(
            "s.json", R"({"inputs": [{"name": "in", "type": "udp", "listen": "0"}], "window": {"size": "1s"}})"));
        for (const QMessageBox::ButtonRole answer : {QMessageBox::RejectRole, QMessageBox::AcceptRole}) {
            QVERIFY(!link().frame().isLive);
            QTimer::singleShot(0, this, [answer] {
                const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
                for (QAbstractButton* button : box->buttons()) {
                    if (box->buttonRole(button) == answer)
                        button->click();
                }
            });
            QCOMPARE(m_window->files().open(path), answer == QMessageBox::AcceptRole);
        }
        QTRY_VERIFY(child<QLabel>("status")->text().contains("in: live, 0/s (listening on 127.0.0.1:"));
    }

    void opensAnotherScenarioWithoutRestartingTheLast() {
        m_window->files().openExample();
        const ScenarioDocument& document = m_window->workspace().document;
        std::optional<InputType> opened;
        const QObject listener;
        connect(&document, &ScenarioDocument::replaced, &listener,
                [&] { opened = document.scenario().inputs[0].source.type; });
        trigger("newSandbox");
        QVERIFY(opened == InputType::Inline);
    }

    void asksBeforeAnythingDiscardsALiveCapture() {
        Workspace& workspace = m_window->workspace();
        workspace.document.replace(
            Json::parse(R"({"inputs": [{"type": "tcp", "listen": "0"}], "window": {"size": "5s"}})"), {});
        QTRY_VERIFY(!link().frame().inputs.empty() && link().frame().inputs[0].state == InputState::Live);
        LoopbackClient(link().frame().inputs[0].detail).send("{}\n{}\n");
        QTRY_COMPARE(link().frame().unsavedRecords, 2);
        int questions = 0;
        std::optional<std::string> answer;
        workspace.askToSaveCapture = [&](Seq) {
            ++questions;
            return answer;
        };
        trigger("reset");
        trigger("new");
        QVERIFY(!m_window->close());
        std::ignore = workspace.document.addInput();
        QTRY_COMPARE(questions, 4);
        QCOMPARE(workspace.document.scenario().inputs.size(), 1);
        QTRY_VERIFY(link().isUpToDate());
        QCOMPARE(link().frame().records, 2);

        answer = m_folder.path("saved");
        trigger("reset");
        QTRY_COMPARE(link().frame().records, 0);
        QVERIFY(m_window->files().open(QString::fromStdString(*answer)));
        QTRY_COMPARE(link().frame().records, 2);
        QCOMPARE(questions, 5);
        workspace.askToSaveCapture = nullptr;
    }

    void showsAFixsEffectBesideItsButton() {
        openExampleAtEnd();
        QTRY_VERIFY(child<QLabel>("dropped_events.effect") != nullptr);
        QVERIFY(child<QLabel>("dropped_events.effect")
                    ->accessibleName()
                    .startsWith("With the fix, 0 events are lost instead of"));
    }

    void takesTheLastSweepDownAsSoonAsAnotherFileIsOpened() {
        openExampleAtEnd();
        trigger("tune");
        auto* others = m_window->findChild<TunePanel*>()->findChild<QComboBox*>();
        QTRY_VERIFY(others->count() > 0);
        trigger("newSandbox");
        QCOMPARE(others->count(), 0);
    }

    void closesDuringAReplay() {
        const std::string path = m_folder.write("s.json", R"({"version": 1, "window": {"size": "1s"},
            "inputs": [{"type": "generator", "rate": 1000, "count": 1000000000}]})");
        QVERIFY(m_window->files().open(QString::fromStdString(path)));
        trigger("end");
        QTRY_VERIFY_WITH_TIMEOUT(link().frame().records > 100'000, 60'000);
        type("window.size", "1ms");
        trigger("save");
        QVERIFY(!link().isSettled());
        QVERIFY(m_window->close());
    }

private:
    PageModel* table() const { return qobject_cast<PageModel*>(child<QTableView>("table")->model()); }

    void openExampleAtEnd() {
        m_window->files().openExample();
        trigger("end");
        QTRY_VERIFY(link().isSettled() && !link().frame().isPlaying);
    }
};

const WidgetTest<MainWindowTest> kMainWindowTest("main_window_test");

} // namespace tidemark

#include "main_window_test.moc"
