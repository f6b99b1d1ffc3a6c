#include "forms/connect_dialog.h"
#include "forms/recent_connections.h"
#include "timeline/timeline_canvas.h"
#include "timeline/watermarks_view.h"
#include "ui/shell/window_fixture.h"
#include "ui/widget_test.h"

#include <QComboBox>
#include <QLabel>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace tidemark {

class ScreenTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void init() {
        openWindow({1366, 768});
        // Partition 2 is silent from 1,000 s to 1,600 s. From 2,000 s to 2,400 s, device d3 is two minutes late.
        std::string data = "ts,at,device,part\n";
        for (int second = 0; second < 3000; ++second) {
            const bool isLate = second % 10 == 3 && second >= 2000 && second < 2400;
            if (second % 3 != 2 || second < 1000 || second >= 1600)
                data += fmt::format("{},{},d{},{}\n", kStart + second - (isLate ? 120 : 0), kStart + second,
                                    second % 10, second % 3);
        }
        m_folder.write("capture.csv", data);
    }

    void cleanup() { m_window.reset(); }

    void thePlotHasOverAThirdOfASmallScreen() {
        QSettings().setValue("docks", "a layout of the old window");
        open("");
        QCOMPARE(m_window->size(), QSize(1366, 768));
        const QSizeF plot = scene().plot.size();
        QVERIFY2(plot.width() * plot.height() >= 0.35 * 1366 * 768,
                 qPrintable(QString("%1x%2").arg(plot.width()).arg(plot.height())));
        QCOMPARE(child<QWidget>("detailsDock")->width(), 1366);
        for (const char* page : {"charts", "tune", "compareEngines", "audit", "compare"}) {
            trigger(page);
            QTRY_VERIFY(link().isSettled());
            QVERIFY2(QRect(0, 0, 1366, 768).contains(QRect({}, m_window->minimumSizeHint())), page);
        }
    }

    void everyControlHasAnAccessibleName() {
        open("");
        QStringList nameless;
        for (const QWidget* control : m_window->findChildren<QWidget*>()) {
            const auto* button = qobject_cast<const QAbstractButton*>(control);
            const QWidget* parent = control->parentWidget();
            const bool isPart = control->window() != m_window.get() || control->objectName().startsWith("qt_") ||
                                control->focusProxy() != nullptr;
            const bool isControl = (control->focusPolicy() & Qt::TabFocus) != 0 && !isPart;
            if (isControl && control->accessibleName().isEmpty() && (button == nullptr || button->text().isEmpty()))
                nameless
                    << QString("%1 in %2").arg(control->metaObject()->className(), parent->metaObject()->className());
        }
        QCOMPARE(nameless.join(", "), "");
    }

    void showMeZoomsToALateGroupAndKeepsTheFindingsUp() {
        open("");
        QVERIFY(child<QLabel>("findingsVerdict")->text().startsWith("40 events are lost.\n"));
        showMe("late_group");
        QVERIFY(scene().picture.kind == TimelineKind::Delay);
        QVERIFY(scene().timeline.range.contains(at(2003)) && scene().timeline.range.contains(at(2393)));
        QVERIFY(scene().timeline.range.length() < 1000 * kSecond);
        QVERIFY(scene().timeline.selectedEvent.value().fate == Fate::Dropped);
        QCOMPARE(child<QTabBar>("inspectorTabs")->currentIndex(), 0);
    }

    void showMeNamesTheSilentPartition() {
        open("");
        const std::vector<Finding> before = link().frame().findings;
        showMe("blocking_partition");
        const WatermarkField& field = link().picture()->watermarks;
        QCOMPARE(field.lines.at(field.decider.value()).name, "partition capture/2");
        QCOMPARE(field.published.at(field.moment), at(998));
        QVERIFY(scene().timeline.range.length() < 1500 * kSecond);
        QVERIFY(link().frame().findings == before);
        QVERIFY(!child<QWidget>("late_group.fix")->isVisible());
        const std::vector<PlacedLabel> labels = placeWatermarkLabels(scene());
        for (const PlacedLabel& label : labels)
            QCOMPARE(std::ranges::count_if(labels,
                                           [&](const PlacedLabel& other) { return other.rect.intersects(label.rect); }),
                     1);
    }

    void aSilentJobOpensOnItsWatermarks() {
        open(R"("engine": {"type": "flink", "parallelism": 4},)");
        QVERIFY(link().picture()->kind == TimelineKind::Watermarks);
        QCOMPARE(link().picture()->watermarks.caption, "Subtask 3 has no partition, so there is no watermark at all.");
        QCOMPARE(child<QLabel>("findingsVerdict")->text(), "No result has come out.\n2,800 events are waiting.");
        trigger("screenHelp");
        QCOMPARE(child<QTextBrowser>({})->textCursor().block().text(), "Watermarks");
    }

    void theRemedyIsOneClickAndOneUndo() {
        open("");
        const Scenario before = m_window->workspace().document.scenario();
        child<QAbstractButton>("remedy.fix")->click();
        QTRY_VERIFY(link().isSettled() && link().frame().findings.empty());
        trigger("undo");
        QVERIFY(m_window->workspace().document.scenario() == before);
    }

    void remembersAConnectionWithoutItsSecrets() {
        rememberConnection({{"type", "websocket"}, {"url", "wss://me:hunter2@localhost/feed?token=hunter3"}});
        rememberConnection(
            {{"type", "mqtt"}, {"url", "mqtt://localhost:1"}, {"topics", {"plant/+/flow"}}, {"username", "me"}});
        QCOMPARE(recentConnections().at(1).value("url", ""), "wss://localhost/feed");
        const Json input = ConnectDialog().input();
        QCOMPARE(input.value("url", ""), "mqtt://localhost:1");
        QCOMPARE(input.value("username", ""), "me");
        QCOMPARE(input.value("name", ""), "plant_flow");
    }

private:
    static constexpr int kStart = 1'773'482'400;
    static Timestamp at(int second) { return Timestamp((kStart + second) * kSecond); }

    Scene scene() const { return child<TimelineCanvas>("timeline")->scene().value(); }

    void open(const std::string& more) {
        const std::string path =
            m_folder.write("s.json", "{" + more + R"("group_by": ["device"], "window": {"size": "30s"},
            "inputs": [{"type": "file", "path": "capture.csv", "time_field": "ts", "arrival_field": "at", "partition_field": "part"}]})");
        QVERIFY(m_window->files().open(QString::fromStdString(path)));
        QTRY_VERIFY(link().isSettled() && !link().frame().findings.empty());
    }

    void showMe(const QString& code) {
        child<QAbstractButton>(code + ".open")->click();
        child<QAbstractButton>(code + ".show")->click();
        QTRY_VERIFY(link().isSettled());
    }
};

const WidgetTest<ScreenTest> kScreenTest("screen_test");

} // namespace tidemark

#include "screen_test.moc"
