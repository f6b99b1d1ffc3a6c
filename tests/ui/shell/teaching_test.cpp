#include "lessons/lesson_catalog.h"
#include "lessons/lessons_dock.h"
#include "panels/term_tips.h"
#include "shell/export_commands.h"
#include "timeline/legend.h"
#include "timeline/moving_picture.h"
#include "timeline/timeline_canvas.h"
#include "timeline/timeline_image.h"
#include "ui/shell/window_fixture.h"
#include "ui/widget_test.h"

#include <QImageReader>
#include <QListWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSignalSpy>
#include <QSlider>
#include <QTextDocumentFragment>
#include <QTimer>
#include <QToolButton>
#include <QXmlStreamReader>

namespace tidemark {

class TeachingTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void init() { openWindow(); }
    void cleanup() { m_window.reset(); }

    void everyLessonCanBeWalkedThrough() {
        QVERIFY(builtInLessons().size() >= 23);
        trigger("lesson.tumbling");
        QStringList titles;
        while (guide().lesson()) {
            QTRY_VERIFY(!guide().isBusy());
            QVERIFY(guide().scene() != nullptr);
            titles << QString::fromStdString(guide().lesson()->title);
            trigger("lessonNext");
        }
        titles.removeDuplicates();
        QCOMPARE(static_cast<std::size_t>(titles.size()), builtInLessons().size());
        QVERIFY(child<QWidget>("lessonList")->isVisible());
    }

    void anEditLeavesTheLessonAndThereIsAWayBack() {
        trigger("lesson.lateness");
        QTRY_VERIFY(!guide().isBusy() && link().isSettled() && !link().frame().isPlaying);
        QCOMPARE(link().picture()->position.seq, 3);
        QVERIFY(canvas().highlight().callout.has_value());
        QVERIFY(!child<QWidget>("settingsDock")->isVisible() && !child<QWidget>("lostCount")->isVisible());
        QCOMPARE(link().picture()->timeline.boxes.back().label, "");
        child<QAbstractButton>("choice.late")->click();
        QTRY_COMPARE(child<QLabel>("lessonVerdict")->text(), "Right: late.");
        QTRY_COMPARE(link().picture()->timeline.boxes.back().label, "Σ 1");
        for (const bool byHand : {false, true}) {
            byHand ? trigger("fire") : type("allowed_lateness", "0s");
            QTRY_VERIFY(child<QLabel>("lessonNotice")->text().contains("left the lesson"));
            QCOMPARE(child<QLabel>("lessonText")->text(), "");
            child<QAbstractButton>("restoreLesson")->click();
            QTRY_COMPARE(child<QLabel>("lessonVerdict")->text(), "Right: late.");
        }
        m_window->lessons().close();
        QVERIFY(child<QWidget>("settingsDock")->isVisible());
    }

    void anExerciseKeepsItsGoalsOnScreenAndIsRemembered() {
        m_window->files().openLesson(builtInLessons().at(2).path, 5);
        QTRY_VERIFY(child<QLabel>("lessonGoals")->text().startsWith("○ F counts (now: dropped)"));
        auto* slider = child<QSlider>("quick.watermark.max_out_of_orderness.slider");
        slider->setValue(slider->maximum());
        QTRY_VERIFY(child<QLabel>("lessonGoals")->text().startsWith("✓ F counts"));
        QVERIFY(!builtInLessons().at(2).isDone());
        QCOMPARE(placeToContinue().step, 5);
        type("quick.watermark.max_out_of_orderness", "3s");
        QTRY_COMPARE(child<QLabel>("lessonVerdict")->text(), "Solved.");
        QTRY_VERIFY(!guide().isBusy());
        QVERIFY(!m_window->workspace().document.isModified());
        slider->setFocus();
        QTest::keyClick(slider, Qt::Key_PageDown);
        QCOMPARE(guide().lesson()->title, "Allowed lateness");
        openWindow();
        QCOMPARE(child<QListWidget>("lessonList")->item(2)->text(), "3. ✓ The watermark");
        QCOMPARE(child<QAbstractButton>("learn")->text(), "Learn: go on with lesson 4");
    }

    void noPictureHasATermBeforeItIsTaught() {
        QSet<QString> taught;
        QStringList early;
        for (const BuiltInLesson& entry : builtInLessons()) {
            const Lesson lesson = loadLessonSource(entry.path).and_then(parseLesson).value();
            for (const LessonStep& step : lesson.steps) {
                for (const std::string& term : step.teaches)
                    taught << QString::fromStdString(term);
                LessonRun run = runOfStep(step, lesson.timeBase);
                const LessonPage page = makePage(step, run).value();
                ViewRequest view{.timeBase = lesson.timeBase, .hidesWatermark = lesson.hidesWatermark};
                showScene(step, page, page.asking, view);
                const QByteArray svg = Figure{drawPicture(run.at(page.asking.stop), view)}.svg();
                for (const Term* term : glossary().termsIn(textsOf(svg).join(". ").toStdString())) {
                    if (!taught.contains(QString::fromStdString(term->names.front())))
                        early << QString::fromStdString(lesson.title + ", at " + step.stop + ": " +
                                                        term->names.front());
                }
            }
        }
        QCOMPARE(early.join("; "), "");
    }

    void aSliderFillsABlankOfTheScript() {
        m_window->files().openLesson(builtInLessons().at(16).path, 5);
        QTRY_VERIFY(child<QLabel>("lessonGoals")->text().startsWith("○ The window of C fires"));
        child<QSlider>("blank.wait")->setValue(2);
        QTRY_COMPARE(child<QLabel>("lessonVerdict")->text(), "Solved.");
        QVERIFY(child<QLabel>("lessonExhibits")->text().contains("INTERVAL '2' SECOND"));
        QTRY_VERIFY(link().isSettled() && link().picture()->job->stages.back().given == 2);
    }

    void theIncidentIsSolvedByTheDebuggersOwnRemedy() {
        m_window->files().openLesson(builtInLessons().back().path, 4);
        QTRY_VERIFY(!guide().isBusy() && link().isSettled() && !link().frame().findings.empty());
        QVERIFY(child<QWidget>("settingsDock")->isVisible());
        for (int fixes = 0; !link().frame().findings.empty(); ++fixes) {
            QVERIFY(fixes < 2);
            m_window->workspace().apply(link().frame().findings.front().fix.value());
            QTRY_VERIFY(!guide().isBusy() && link().isSettled());
        }
        QTRY_COMPARE(child<QLabel>("lessonVerdict")->text(), "Solved.");
        const std::string mended = m_window->workspace().document.script();
        trigger("lessonNext");
        QTRY_VERIFY(child<QLabel>("lessonText")->text().contains("finished the course"));
        QCOMPARE(m_window->workspace().document.script(), mended);
    }

    void aSmallRunSavesAsAMovingPicture() {
        const Lesson lesson = loadLessonSource(builtInLessons().at(3).path).and_then(parseLesson).value();
        const QString path = QString::fromStdString(m_folder.path("t.gif"));
        QVERIFY(saveMovingPicture(runOfStep(lesson.steps[0], lesson.timeBase).snapshot(), {}, path));
        QImageReader gif(path);
        QVERIFY(gif.imageCount() > 100);
        const QImage first = gif.read();
        QImage last;
        while (gif.canRead())
            last = gif.read();
        QCOMPARE(last.size(), QSize(1280, 720));
        QVERIFY(first != last);
        m_window->files().openExample();
        const QSignalSpy failures(m_window->findChild<ExportCommands*>(), &ExportCommands::failed);
        QTRY_VERIFY(link().frame().records > 200);
        trigger("exportMovie");
        QTRY_VERIFY(failures.value(0).value(0).toString().contains("1 to 200 events"));
    }

    void theKeyboardReachesTheChoices() {
        trigger("lesson.lateness");
        QTRY_VERIFY(!guide().isBusy());
        canvas().setFocus();
        QTRY_VERIFY(child<QWidget>("choice.on time")->isVisible());
        QCoreApplication::processEvents();
        trigger("nextPanel");
        QCOMPARE(m_window->focusWidget()->objectName(), "choice.on time");
        child<QWidget>("speed")->setFocus();
        trigger("nextPanel");
        QVERIFY(canvas().hasFocus());
    }

    void theTourComesOnlyAtTheFirstStart() {
        m_window->files().openExample();
        m_window->welcome();
        QTRY_VERIFY(child<QWidget>("tourOverlay") != nullptr);
        int stops = 0;
        for (; child<QWidget>("tourOverlay")->isVisible(); ++stops) {
            QVERIFY(m_window->rect().contains(child<QWidget>("tourNext")->parentWidget()->geometry()));
            child<QAbstractButton>("tourNext")->click();
        }
        QCOMPARE(stops, 6);
        openWindow();
        m_window->welcome();
        QCoreApplication::processEvents();
        QVERIFY(child<QWidget>("tourOverlay") == nullptr);
    }

    void theLegendAndTheFormsExplainTheirTerms() {
        m_window->files().openExample();
        trigger("end");
        QTRY_VERIFY(link().isSettled() && link().picture() != nullptr);
        const auto* legend = static_cast<Legend*>(child<QWidget>("legend"));
        QString tips;
        for (int x = 0; x < legend->width(); x += 10)
            tips += legend->toolTipAt({x, 5});
        for (const QString term : {"on time", "late", "dropped", "watermark", "fire"})
            QVERIFY2(tips.contains("<b>" + term + "</b>"), qPrintable(term));
        QVERIFY(child<QWidget>("allowed_lateness")->parentWidget()->toolTip().contains("<b>watermark</b>: A guess"));
    }

    void aTeachersFileOpensAndItsTextStaysText() {
        const std::string path = m_folder.write("own.json", R"({"lesson": 1, "title": "Own", "scenario": {
            "inputs": [{"type": "inline", "records": [{"label": "A"}]}], "window": {"size": "1s"}},
            "steps": [{"stop": "end", "say": "<b>{holds A}</b>"}, {"stop": "after Z"}]})");
        const QSignalSpy failures(&m_window->files(), &FileCommands::failed);
        QVERIFY(m_window->files().open(QString::fromStdString(path)));
        QTRY_COMPARE(QTextDocumentFragment::fromHtml(child<QLabel>("lessonText")->text()).toPlainText(), "<b>1</b>");
        QTRY_COMPARE(failures.value(0).value(0).toString(), "Own: step 2: no event is labelled Z");
        m_window->files().openExample();
        QVERIFY(!guide().lesson());
    }

    void theSandboxAddsDragsEditsAndUndoes() {
        openSandbox();
        QVERIFY(!child<QWidget>("settingsDock")->isVisible() && child<QWidget>("quick.window.type")->isVisible());
        QCOMPARE(link().picture()->counts.lost(), 1);
        QTest::mouseClick(&canvas(), Qt::LeftButton, {}, pointAt(11, 11));
        QTRY_COMPARE(link().picture()->counts.records, 9);
        QTRY_VERIFY(link().isSettled() && link().picture()->timeline.selectedEvent);

        QTest::mouseMove(&canvas(), pointAt(11, 11));
        QTRY_VERIFY(canvas().highlight().hovered);
        QTest::mousePress(&canvas(), Qt::LeftButton, {}, pointAt(11, 11));
        QTest::mouseMove(&canvas(), pointAt(6, 14));
        QTest::mouseMove(&canvas(), pointAt(2, 16));
        QTest::mouseRelease(&canvas(), Qt::LeftButton, {}, pointAt(2, 16));
        QTRY_COMPARE(counter("lostCount"), "2");
        QTRY_VERIFY(link().isSettled());
        QCOMPARE(link().picture()->timeline.selectedEvent->seq, 8);
        const std::optional<EventMark> outlined = canvas().highlight().hovered;
        QVERIFY(!outlined || outlined->time == link().picture()->timeline.selectedEvent->time);
        trigger("undo");
        QTRY_COMPARE(counter("lostCount"), "1");
        QCOMPARE(link().picture()->counts.records, 9);

        QTest::mouseClick(&canvas(), Qt::LeftButton, {}, pointAt(11, 11));
        type("event.key", "green");
        QTRY_COMPARE(link().picture()->timeline.laneCount, 3);
        const std::filesystem::path saved = m_folder.path("sandbox.json");
        QVERIFY(m_window->workspace().document.save(saved));
        QVERIFY(m_folder.read("sandbox.json").find("green") != std::string::npos);
        trigger("deleteEvent");
        QTRY_COMPARE(link().picture()->counts.records, 8);
    }

    void theSandboxTakesExactTimesAndCanBeCleared() {
        openSandbox();
        QTest::mouseClick(&canvas(), Qt::LeftButton, {}, pointAt(7, 15));
        type("event.arrival", "9.25");
        QTRY_COMPARE(counter("lostCount"), "0");
        QTRY_VERIFY(link().isSettled() && link().picture()->timeline.selectedEvent);
        QCOMPARE(link().picture()->timeline.selectedEvent->arrival, fromMillis(9250));
        trigger("clearEvents");
        QTRY_COMPARE(link().picture()->counts.records, 0);
        trigger("undo");
        QTRY_COMPARE(link().picture()->counts.records, 8);
    }

    void theSandboxWorksByKeyboard() {
        openSandbox();
        trigger("addEvent");
        for (int press = 0; press < 20; ++press)
            trigger("happenEarlier");
        QTRY_COMPARE(counter("lostCount"), "2");
    }

    void aGeneratedStreamCanBeCopiedIntoTheSandbox() {
        m_window->files().openExample();
        trigger("end");
        QTRY_VERIFY(link().isSettled() && !link().frame().isPlaying);
        QTimer::singleShot(0, this, [] {
            qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(QMessageBox::Yes)->click();
        });
        trigger("editEvents");
        QTRY_VERIFY(child<QAction>("editEvents")->isChecked());
        QTRY_COMPARE(link().picture()->counts.records, 100);
    }

    void aPresentationComesAndGoes() {
        m_window->files().openExample();
        const double size = canvas().font().pointSizeF();
        trigger("present");
        QVERIFY(canvas().font().pointSizeF() > 1.5 * size);
        for (const char* name : {"settingsDock", "inspectorDock", "table", "lostCount"})
            QVERIFY(!child<QWidget>(name)->isVisible());
        QVERIFY(canvas().isVisible() && child<QWidget>("transport")->isVisible());
        QVERIFY(m_window->isFullScreen() && !child<QWidget>("quick.window.gap.slider")->isVisible());
        child<QSlider>("quick.allowed_lateness.slider")->setValue(0);
        QCOMPARE(m_window->workspace().document.scenario().policy.allowedLateness, kZeroDuration);
        trigger("present");
        QVERIFY(!m_window->isFullScreen());
        QCOMPARE(canvas().font().pointSizeF(), size);
        QVERIFY(child<QWidget>("settingsDock")->isVisible() && m_window->menuBar()->isVisible());
        for (const QToolButton* button : child<QWidget>("transport")->findChildren<QToolButton*>())
            QVERIFY(button->defaultAction() == nullptr || button->isHidden() ||
                    button->isEnabled() == button->defaultAction()->isEnabled());
    }

    void theTimelineSavesAsPngAndSvg() {
        openSandbox();
        QTest::mouseClick(&canvas(), Qt::LeftButton, {}, pointAt(11, 11));
        type("event.key", "<a&b>");
        QTRY_VERIFY(link().isSettled() && link().picture()->timeline.laneCount == 3);
        const QString png = QString::fromStdString(m_folder.path("t.png"));
        QVERIFY(saveTimelineImage(canvas(), png));
        QCOMPARE(QImage(png).width(), 2 * canvas().width());
        QVERIFY(saveTimelineImage(canvas(), QString::fromStdString(m_folder.path("t.svg"))));
        const QStringList texts = textsOf(QByteArray::fromStdString(m_folder.read("t.svg")));
        QVERIFY(texts.contains("<a&b>") && texts.contains("watermark"));
        QVERIFY(!saveTimelineImage(canvas(), QString::fromStdString(m_folder.path("missing/t.svg"))));
    }

private:
    /// Empty if it is not well formed.
    static QStringList textsOf(const QByteArray& bytes) {
        QXmlStreamReader svg(bytes);
        QStringList texts;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::Characters && !svg.isWhitespace())
                texts << svg.text().toString();
        }
        return svg.hasError() ? QStringList() : texts;
    }

    LessonGuide& guide() const { return m_window->lessons().guide(); }
    TimelineCanvas& canvas() const { return *child<TimelineCanvas>("timeline"); }

    void openSandbox() {
        trigger("newSandbox");
        QTRY_VERIFY(m_window->workspace().view.request().heights && link().isSettled());
    }

    QPoint pointAt(int time, int arrival) const {
        return canvas().scene()->point(Timestamp(time * kSecond), {0, Timestamp(arrival * kSecond)}).toPoint();
    }
};

const WidgetTest<TeachingTest> kTeachingTest("teaching_test");

} // namespace tidemark

#include "teaching_test.moc"
