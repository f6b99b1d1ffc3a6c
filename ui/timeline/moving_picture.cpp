#include "timeline/moving_picture.h"

#include "formats/atomic_file.h"
#include "model/text.h"
#include "teaching/lesson.h"
#include "teaching/lesson_run.h"
#include "timeline/timeline_image.h"
#include "view/viewport.h"

#include <gif_lib.h>

#include <set>

namespace tidemark {
namespace {

constexpr QSize kSlide(1280, 720);
constexpr int kColourCount = 256;

/// A plot has few colours, besides the shades at the edges of its lines and letters.
QList<QRgb> commonestColours(const std::vector<QImage>& images) {
    QHash<QRgb, int> counts;
    for (const QImage& image : images) {
        for (const QRgb colour : std::span(reinterpret_cast<const QRgb*>(image.constBits()),
                                           static_cast<std::size_t>(image.sizeInBytes()) / sizeof(QRgb)))
            ++counts[colour];
    }
    QList<QRgb> colours = counts.keys();
    std::ranges::sort(colours, std::greater(), [&](QRgb colour) { return std::pair(counts.value(colour), colour); });
    colours.resize(kColourCount, qRgb(0, 0, 0));
    return colours;
}

/// The rows from the first that differs to the last. At least one, since a frame cannot be empty.
QRect changedRows(const QImage& before, const QImage& after) {
    const auto isSame = [&](int row) {
        return !before.isNull() && std::equal(after.constScanLine(row), after.constScanLine(row) + after.bytesPerLine(),
                                              before.constScanLine(row));
    };
    QRect rows = after.rect();
    while (rows.height() > 1 && isSame(rows.top()))
        rows.setTop(rows.top() + 1);
    while (rows.height() > 1 && isSame(rows.bottom()))
        rows.setBottom(rows.bottom() - 1);
    return rows;
}

class GifWriter {
public:
    explicit GifWriter(QList<QRgb> colours)
        : m_colours(std::move(colours)), m_file(EGifOpen(&m_bytes, append, nullptr), close) {
        std::vector<GifColorType> table;
        for (const QRgb colour : m_colours)
            table.push_back({static_cast<GifByteType>(qRed(colour)), static_cast<GifByteType>(qGreen(colour)),
                             static_cast<GifByteType>(qBlue(colour))});
        const ColorMapObject map{kColourCount, 8, false, table.data()};
        EGifSetGifVersion(m_file.get(), true);
        EGifPutScreenDesc(m_file.get(), kSlide.width(), kSlide.height(), 8, 0, &map);
        constexpr std::array<GifByteType, 3> kForEver{1, 0, 0};
        EGifPutExtensionLeader(m_file.get(), APPLICATION_EXT_FUNC_CODE);
        EGifPutExtensionBlock(m_file.get(), 11, "NETSCAPE2.0");
        EGifPutExtensionBlock(m_file.get(), kForEver.size(), kForEver.data());
        EGifPutExtensionTrailer(m_file.get());
    }

    void add(const QImage& frame, int hundredths) {
        const QRect rows = changedRows(std::exchange(m_last, frame), frame);
        QImage indexed = frame.copy(rows).convertToFormat(QImage::Format_Indexed8, m_colours);
        const GraphicsControlBlock timing{DISPOSE_DO_NOT, false, hundredths, NO_TRANSPARENT_COLOR};
        std::array<GifByteType, 4> block{};
        EGifGCBToExtension(&timing, block.data());
        EGifPutExtension(m_file.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data());
        EGifPutImageDesc(m_file.get(), 0, rows.top(), rows.width(), rows.height(), false, nullptr);
        for (int row = 0; row < rows.height(); ++row)
            EGifPutLine(m_file.get(), indexed.scanLine(row), rows.width());
    }

    std::string finish() {
        m_file.reset();
        return std::move(m_bytes);
    }

private:
    static int append(GifFileType* file, const GifByteType* bytes, int size) {
        static_cast<std::string*>(file->UserData)->append(bytes, bytes + size);
        return size;
    }
    static void close(GifFileType* file) { EGifCloseFile(file, nullptr); }

    std::string m_bytes;
    QList<QRgb> m_colours;
    QImage m_last;
    std::unique_ptr<GifFileType, decltype(&close)> m_file;
};

/// Even steps of the clock, and the arrival of each record.
std::set<Position> momentsOf(const Journal& journal) {
    constexpr int kSteps = 100;
    const Timestamp first = journal.firstArrival().value_or(Timestamp());
    std::set<Position> moments{journal.end()};
    for (Seq seq = journal.firstSeq(); seq <= journal.lastSeq(); ++seq)
        moments.insert(journal.after(seq));
    for (int step = 0; step < kSteps; ++step)
        moments.insert(journal.at(plus(first, scaled(elapsed(first, journal.end().clock), 1.0 * step / kSteps))));
    return moments;
}

} // namespace

Expected<void> checkFitsMovingPicture(const Snapshot& run) {
    const Seq records = run.journal.lastSeq() + 1 - run.journal.firstSeq();
    if (records <= 0 || records > kMostLessonRecords)
        return failure(
            "a moving picture shows 1 to {} events, and this run has {}. Edit > Edit Events copies some into a sandbox",
            kMostLessonRecords, formatCount(records));
    return {};
}

Expected<void> saveMovingPicture(const Snapshot& run, ViewRequest view, const QString& path, const Progress& progress) {
    if (Expected<void> fits = checkFitsMovingPicture(run); !fits)
        return fits;
    LessonRun played(run, nullptr, view.timeBase, progress);
    const Picture last =
        drawPicture(played.at(run.journal.end()), {.showsAll = true, .kind = view.kind, .stage = view.stage});
    view = {.timeBase = view.timeBase,
            .stage = view.stage,
            .focusKey = view.focusKey,
            .aggregate = view.aggregate,
            .isOfLesson = view.isOfLesson,
            .hidesWatermark = view.hidesWatermark};
    holdAround(played.extent(), view);
    view.kind = last.kind;
    // Arrivals that are far from their event times would squeeze the events into a corner.
    if (last.kind == TimelineKind::EventByArrival &&
        (last.hasMadeUpClock || *view.width > 4 * last.timeline.range.length())) {
        view.left = last.timeline.range.start;
        view.width = last.timeline.range.length();
        view.axis = last.timeline.axis;
        view.heights = last.timeline.heights;
    }
    const auto frameAt = [&](Position moment) {
        return Figure{drawPicture(played.at(moment), view), {}, kSlide, 20}.image(1);
    };
    const std::set<Position> moments = momentsOf(run.journal);
    GifWriter gif(
        commonestColours({frameAt(*std::next(moments.begin(), std::ssize(moments) / 2)), frameAt(*moments.rbegin())}));
    double done = 0;
    for (const Position moment : moments) {
        if (progress && !progress(done++ / static_cast<double>(moments.size())))
            return failure("cancelled");
        gif.add(frameAt(moment), moment == *moments.rbegin() ? 300 : 10);
    }
    return replaceFile(path.toStdString(), gif.finish());
}

} // namespace tidemark
