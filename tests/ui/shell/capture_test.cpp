#include "forms/connect_dialog.h"
#include "studies/audit_panel.h"
#include "timeline/capture_strip.h"
#include "timeline/delay_view.h"
#include "timeline/timeline_canvas.h"
#include "timeline/windows_view.h"
#include "ui/shell/window_fixture.h"
#include "ui/widget_test.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

namespace tidemark {

class CaptureTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void init() {
        openWindow();
        // Every tenth event is of device d3, and is dropped.
        std::string data = "id,ts,at,device\n";
        for (int index = 0; index < 3000; ++index)
            data += fmt::format("e-{:04},{},{},d{}\n", index, 1000 + index - (index % 10 == 3 ? 30 : 0), 1000 + index,
                                index % 10);
        m_folder.write("capture.csv", data);
        const std::string scenario =
            m_folder.write("s.json", R"({"time": "event", "group_by": ["device"], "window": {"size": "5s"},
            "inputs": [{"type": "file", "path": "capture.csv", "time_field": "ts", "arrival_field": "at", "time_unit": "s", "arrival_unit": "s"}]})");
        QVERIFY(m_window->files().open(QString::fromStdString(scenario)));
        QTRY_VERIFY(link().isSettled() && !link().frame().findings.empty());
    }

    void cleanup() { m_window.reset(); }

    void opensOnItsTotalsWithMarksThatCanBeHit() {
        QTRY_COMPARE(counter("lostCount"), "300");
        const Scene scene = child<TimelineCanvas>("timeline")->scene().value();
        QVERIFY(scene.picture.kind == TimelineKind::Delay);
        QVERIFY(!scene.picture.delayField.marks.empty());
        for (const EventMark& mark : scene.picture.delayField.marks)
            QCOMPARE(delayPoint(scene, hitTest(scene, delayPoint(scene, mark)).event.value()), delayPoint(scene, mark));
        const auto found = std::ranges::find(link().frame().findings, "late_group", &Finding::code);
        const std::vector<FindingLabel> labels = placeFindings(scene, {*found, *found});
        QCOMPARE(labels.size(), 2U);
        QVERIFY(!labels[0].rect.intersects(labels[1].rect));
        for (const EventMark& mark : scene.picture.delayField.marks)
            QVERIFY(!labels[0].rect.contains(delayPoint(scene, mark)));
        QTRY_VERIFY(link().picture()->table.kind == TableKind::Keys && !link().picture()->table.rows.empty());
        QCOMPARE(link().picture()->table.rows.front().cells.front(), "d3");
    }

    void savesAndOpensItsComparison() {
        trigger("compare");
        ScenarioDocument& document = m_window->workspace().document;
        QVERIFY(document.set("allowed_lateness", "1m"));
        QVERIFY(document.save(document.filePath()));
        trigger("compare");
        QTRY_VERIFY(!link().frame().isComparing);
        QVERIFY(m_window->files().open(QString::fromStdString(document.filePath())));
        QTRY_VERIFY(link().isSettled() && link().frame().pinned);
        QCOMPARE(link().frame().pinned->counts.lost(), 300);
        QCOMPARE(link().picture()->counts.lost(), 0);
    }

    void asksBeforeSavingOverWhatChangedOutside() {
        QString question;
        const auto saveAndAnswer = [&](QMessageBox::ButtonRole answer) {
            question.clear();
            QTimer timer;
            timer.callOnTimeout([&] {
                if (const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                    question = box->text();
                    const QList<QAbstractButton*> buttons = box->buttons();
                    (*std::ranges::find(buttons, answer, [&](auto* each) { return box->buttonRole(each); }))->click();
                }
            });
            timer.start();
            trigger("save");
        };
        ScenarioDocument& document = m_window->workspace().document;
        QVERIFY(document.set("allowed_lateness", "1m"));
        m_folder.write("s.json", "a colleague's work");
        saveAndAnswer(QMessageBox::RejectRole);
        QVERIFY(question.startsWith("s.json was changed outside"));
        QCOMPARE(m_folder.read("s.json"), "a colleague's work");
        QVERIFY(document.isModified());
        saveAndAnswer(QMessageBox::DestructiveRole);
        QVERIFY(m_folder.read("s.json").find("allowed_lateness") != std::string::npos);
        // Writing the same bytes again, as a checkout does, is no change.
        m_folder.write("s.json", m_folder.read("s.json"));
        QVERIFY(document.set("allowed_lateness", "2m"));
        saveAndAnswer(QMessageBox::RejectRole);
        QVERIFY(question.isEmpty() && !document.isModified());
    }

    void auditsAJobAndAppliesWhatReproducesIt() {
        std::map<std::pair<int, int>, int> counts;
        for (int index = 0; index < 3000; ++index)
            ++counts[{index % 10, (1000 + index - (index % 10 == 3 ? 30 : 0)) / 5 * 5}];
        std::string output = "device,window_start,n\n";
        for (const auto& [window, count] : counts)
            output += fmt::format("d{},{},{}\n", window.first, window.second, count);
        m_window->audit().openOutput(QString::fromStdString(m_folder.write("job.csv", output)));
        trigger("audit");
        QTRY_VERIFY_WITH_TIMEOUT(child<QPushButton>("applyHypothesis0") != nullptr, 60'000);
        QCOMPARE(m_window->workspace().mismatches().size(), 300U);
        child<QPushButton>("applyHypothesis0")->click();
        QTRY_VERIFY_WITH_TIMEOUT(child<QLabel>("auditVerdict")->text().contains("on 3,000 of 3,000 windows"), 60'000);
        trigger("copyReport");
        QTRY_VERIFY(QApplication::clipboard()->text().contains("## Audit"));
    }

    void copiesAFixForTheChosenEngine() {
        QVERIFY(m_window->workspace().document.set("engine.type", "kafka-streams"));
        QTRY_VERIFY(link().isSettled() &&
                    link().frame().findings.front().fix.value_or(Fix()).label.find("grace") != std::string::npos);
        QTRY_VERIFY(child<QPushButton>("late_group.copy") != nullptr);
        child<QPushButton>("late_group.copy")->click();
        QVERIFY(QApplication::clipboard()->text().contains(
            "TimeWindows.ofSizeAndGrace(Duration.ofSeconds(5), Duration.ofSeconds(30)"));
    }

    void findsOneEventAndExplainsIt() {
        type("search", "e-1233");
        QTRY_VERIFY(link().picture()->timeline.selectedEvent);
        QCOMPARE(link().picture()->timeline.selectedEvent->seq, 1234);
        QTRY_COMPARE(counter("lostCount"), "1");
        type("search", "e-9999");
        QTRY_COMPARE(child<QLabel>("searchStatus")->text(), "No record");
    }

    void undoReachesTheScenarioFromAnEmptySearchBar() {
        type("allowed_lateness", "1h");
        type("search", "d3");
        QTRY_COMPARE(counter("lateCount"), "300");
        QTest::keyClick(child<QLineEdit>("search"), Qt::Key_Z, Qt::ControlModifier);
        QTRY_COMPARE(counter("lostCount"), "300");
    }

    void narrowsToAKeyUntilItsChipIsRemoved() {
        type("search", "d4");
        QTRY_COMPARE(counter("onTimeCount"), "300");
        QCOMPARE(counter("lostCount"), "0");
        child<QAbstractButton>("chip")->click();
        QTRY_COMPARE(counter("lostCount"), "300");
    }

    void sortsAllRowsAndRanksKeys() {
        ViewState& view = m_window->workspace().view;
        view.set(&ViewRequest::table, TableKind::Keys);
        QTRY_VERIFY(link().isSettled() && link().picture()->table.rowCount == 10);
        QCOMPARE(link().picture()->table.rows.at(0).cells.at(0), "d3");
        view.set(&ViewRequest::sort, TableSort{link().picture()->table.columns.at(0), true});
        QTRY_VERIFY(link().isSettled() && link().picture()->table.rows.at(0).cells.at(0) == "d9");
    }

    void givesEverySlidingWindowABarOfItsOwn() {
        QVERIFY(m_window->workspace().document.set("window", R"({"type": "sliding", "size": "40s", "slide": "10s"})"));
        m_window->workspace().view.set(&ViewRequest::kind, TimelineKind::Windows);
        QTRY_VERIFY(link().isSettled() && !link().picture()->windowRows.empty());
        const Scene scene = child<TimelineCanvas>("timeline")->scene().value();
        const PlacedRow row = placeWindowRows(scene).at(0);
        QVERIFY(row.bars.size() > 4);
        for (std::size_t index = 0; index < row.bars.size(); ++index) {
            QCOMPARE(
                std::ranges::count_if(row.bars, [&](const QRectF& bar) { return bar.intersects(row.bars[index]); }), 1);
            QVERIFY(hitTest(scene, row.bars[index].center()).selection == Selection(row.row->bars[index].target));
        }
    }

    void movesThePlayheadByTheStrip() {
        auto* strip = child<CaptureStrip>("strip");
        QTRY_VERIFY(strip->isVisible());
        QTest::mouseClick(strip, Qt::LeftButton, {}, {strip->width() / 2, strip->height() - 4});
        QTRY_VERIFY(std::abs(link().picture()->position.seq - 1500) < 200);
    }

    void proposesAGapOfTheWindowsScale() {
        type("window.size", "2h");
        auto* kinds = child<QComboBox>("window.type");
        kinds->setCurrentIndex(kinds->findText("Session"));
        emit kinds->activated(kinds->currentIndex());
        QTRY_VERIFY(m_window->workspace().document.scenario().policy.window.gap == kHour);
    }

    void copiesAReport() {
        trigger("copyReport");
        QTRY_VERIFY(QApplication::clipboard()->text().contains("device = d3"));
    }

    void connectNamesWhatIsWrongWithAnAddress() {
        ConnectDialog dialog(m_window.get());
        dialog.findChild<QPushButton*>("test")->click();
        QVERIFY(dialog.findChild<QLabel*>("note")->text().contains("brokers"));
        QVERIFY(!dialog.findChild<QPushButton*>("next")->isEnabled());
    }
};

const WidgetTest<CaptureTest> kCaptureTest("capture_test");

} // namespace tidemark

#include "capture_test.moc"
