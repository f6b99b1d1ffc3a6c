#include "formats/atomic_file.h"
#include "gui/screenshot.h"
#include "lessons/lesson_catalog.h"
#include "lessons/lesson_editor.h"
#include "lessons/web_course.h"
#include "shell/main_window.h"
#include "sources/source.h"
#include "state/theme.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QRegularExpression>
#include <nlohmann/json.hpp>

#include <iostream>

namespace tidemark {
namespace {

constexpr int kBadUsage = 2;

void describeOptions(QCommandLineParser& parser) {
    parser.setApplicationDescription("A monitor and debugger for stream windows.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument(
        "FILE",
        "A Flink SQL script, a data file, a scenario, a lesson or a recording. Without one, a generated stream plays.",
        "[FILE]");
    parser.addOptions(
        {{"lesson", "Open a built-in lesson.", "NAME"},
         {"input", "Read a table of the script from this file. It may be repeated.", "TABLE=FILE"},
         {"export-course", "Write the course as one web page, and exit. With a lesson, write only that.", "OUT.html"},
         {"screenshot",
          "Run the input, save the window as a picture, and exit. OUT.gif is a moving picture of the timeline.",
          "OUT.png"},
         {"size", "The window's size, such as 1440x900.", "WxH"},
         {"at-seq", "Stop at this record.", "N"},
         {"select-seq", "Select this record.", "N"},
         {"theme", "light or dark.", "NAME"}});
}

Expected<std::optional<Seq>> seqOption(const QCommandLineParser& parser, const QString& name) {
    if (!parser.isSet(name))
        return std::nullopt;
    bool isNumber = false;
    const Seq seq = parser.value(name).toLongLong(&isNumber);
    if (!isNumber || seq < 0)
        return failure("--{} takes a record's number, not \"{}\"", name.toStdString(),
                       parser.value(name).toStdString());
    return seq;
}

Expected<QString> lessonOption(const QCommandLineParser& parser) {
    if (!parser.isSet("lesson"))
        return QString();
    if (!parser.positionalArguments().isEmpty())
        return failure("give a file or --lesson, not both");
    QStringList names;
    for (const BuiltInLesson& lesson : builtInLessons()) {
        if (lesson.name == parser.value("lesson"))
            return lesson.path;
        names << lesson.name;
    }
    return failure("--lesson takes one of {}, not \"{}\"", names.join(", ").toStdString(),
                   parser.value("lesson").toStdString());
}

Expected<StartOptions> readOptions(const QCommandLineParser& parser) {
    StartOptions options{.file = parser.positionalArguments().value(0),
                         .tableInputs = parser.values("input"),
                         .screenshot = parser.value("screenshot")};
    if (parser.positionalArguments().size() > 1)
        return failure("give one file, not {}", parser.positionalArguments().size());
    if (parser.isSet("size")) {
        const QRegularExpressionMatch size = QRegularExpression(R"(^(\d{3,4})x(\d{3,4})$)").match(parser.value("size"));
        if (!size.hasMatch())
            return failure("--size takes a width and height such as 1440x900, not \"{}\"",
                           parser.value("size").toStdString());
        options.size = QSize(size.captured(1).toInt(), size.captured(2).toInt());
    }
    if (parser.isSet("theme")) {
        if (parser.value("theme") != "light" && parser.value("theme") != "dark")
            return failure("--theme takes light or dark, not \"{}\"", parser.value("theme").toStdString());
        options.theme = parser.value("theme") == "dark" ? ThemeChoice::Dark : ThemeChoice::Light;
    }
    const auto at = seqOption(parser, "at-seq");
    const auto selected = seqOption(parser, "select-seq");
    if (!at || !selected)
        return tl::unexpected((at ? selected : at).error());
    options.atSeq = *at;
    options.selectSeq = *selected;
    return lessonOption(parser).map([&](const QString& lesson) {
        options.lesson = lesson;
        return options;
    });
}

/// If it fails or is cancelled, the example takes its place, under the error.
void openFirstFile(MainWindow& window, const StartOptions& options) {
    FileCommands& files = window.files();
    QString error;
    const auto listening =
        QObject::connect(&files, &FileCommands::failed, [&error](const QString& text) { error = text; });
    const bool isOpen = files.open(options.file);
    QObject::disconnect(listening);
    if (isOpen) {
        applyPlace(window, options);
        return;
    }
    files.openExample();
    emit files.failed(error);
}

int exportCourse(const QString& lessonPath, const QString& path) {
    const auto renderLesson = [](const Lesson& lesson) { return renderWebCourse(lesson.title, {lesson}); };
    const Expected<void> written =
        (lessonPath.isEmpty() ? renderWholeCourse()
                              : loadLessonSource(lessonPath).and_then(parseLesson).and_then(renderLesson))
            .and_then([&](const std::string& page) { return replaceFile(path.toStdString(), page); });
    if (!written)
        std::cerr << "error: " << written.error().message << '\n';
    return written ? 0 : 1;
}

int runProgram() {
    QCommandLineParser parser;
    describeOptions(parser);
    const Expected<StartOptions> options =
        parser.parse(QApplication::arguments()) ? readOptions(parser) : failure("{}", parser.errorText().toStdString());
    if (!options) {
        std::cerr << "error: " << options.error().message << '\n';
        return kBadUsage;
    }
    parser.process(QApplication::arguments());
    if (parser.isSet("export-course"))
        return exportCourse(options->lesson + options->file, parser.value("export-course"));
    if (!options->screenshot.isEmpty())
        return takeScreenshot(*options);

    MainWindow window;
    applyLook(window, *options);
    if (!options->lesson.isEmpty()) {
        window.files().openLesson(options->lesson);
    } else if (options->file.isEmpty()) {
        window.files().openExample();
        window.welcome();
    } else {
        openFirstFile(window, *options);
    }
    window.show();
    window.lessonEditor().offerRecovery();
    return QApplication::exec();
}

/// Help, the version, a screenshot and an export need no display, so they work on a machine that has none.
void doWithoutDisplayIfNeeded(std::span<char*> arguments) {
    const bool showsNoWindow = std::ranges::any_of(arguments, [](std::string_view argument) {
        return argument == "-h" || argument == "-v" || argument == "--version" || argument.starts_with("--help") ||
               argument.starts_with("--screenshot") || argument.starts_with("--export-course");
    });
    if (showsNoWindow &&
        std::ranges::all_of(std::array{"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"}, qEnvironmentVariableIsEmpty))
        qputenv("QT_QPA_PLATFORM", "offscreen");
}

} // namespace
} // namespace tidemark

int main(int argc, char** argv) {
    tidemark::doWithoutDisplayIfNeeded({argv, static_cast<std::size_t>(argc)});
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("Tidemark");
    QApplication::setApplicationName("tidemark");
    QApplication::setApplicationVersion(TIDEMARK_VERSION);
    return tidemark::leaveProgram(tidemark::runProgram());
}
