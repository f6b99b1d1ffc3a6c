#include "timeline/timeline_image.h"

#include "analysis/ticket.h"
#include "formats/atomic_file.h"
#include "forms/form_text.h"
#include "timeline/legend.h"
#include "timeline/timeline_canvas.h"

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

namespace tidemark {
namespace {

/// What the layers are painted on.
struct Sheet {
    const Scene& scene;
    QRect area;
    int dotsPerInch;
};

QImage asImage(const Sheet& sheet, const std::vector<Layer>& layers, double sharpness) {
    QImage image(sheet.area.size() * sharpness, QImage::Format_RGB32);
    image.setDevicePixelRatio(sharpness);
    QPainter painter(&image);
    painter.translate(-sheet.area.topLeft());
    for (const Layer& layer : layers)
        paintLayer(painter, sheet.scene, layer);
    return image;
}

QByteArray asPng(const QImage& image) {
    QBuffer bytes;
    image.save(&bytes, "PNG");
    return bytes.data();
}

QByteArray svgElementsOf(const Sheet& sheet, const Layer& layer) {
    QBuffer bytes;
    QSvgGenerator generator;
    generator.setOutputDevice(&bytes);
    generator.setResolution(sheet.dotsPerInch);
    QPainter painter(&generator);
    paintLayer(painter, sheet.scene, {std::nullopt, layer.paint});
    painter.end();
    QByteArray elements = bytes.data().mid(bytes.data().indexOf("<defs>"));
    elements.truncate(elements.lastIndexOf("</svg>"));
    // A key may hold control characters, which XML does not allow.
    return elements.removeIf([](char byte) { return byte >= 0 && byte < ' ' && byte != '\n'; });
}

QString svgRect(const QRectF& rect) {
    return QString(R"(x="%1" y="%2" width="%3" height="%4")")
        .arg(rect.x())
        .arg(rect.y())
        .arg(rect.width())
        .arg(rect.height());
}

/// Before Qt 6.7 the generator ignores clipping, so each layer is wrapped in its own.
QByteArray asSvg(const Sheet& sheet, const std::vector<Layer>& layers) {
    QByteArray svg = QString(R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )"
                             R"(width="%1" height="%2" viewBox="0 %3 %1 %2">)"
                             "\n")
                         .arg(sheet.area.width())
                         .arg(sheet.area.height())
                         .arg(sheet.area.top())
                         .toUtf8();
    for (std::size_t index = 0; index < layers.size(); ++index) {
        svg += QString(R"svg(<clipPath id="layer%1"><rect %2/></clipPath><g clip-path="url(#layer%1)">)svg")
                   .arg(index)
                   .arg(svgRect(layers[index].clip.value_or(sheet.area)))
                   .toUtf8();
        svg += svgElementsOf(sheet, layers[index]) + "</g>\n";
    }
    return svg + "</svg>\n";
}

template <typename Output>
auto paintFigure(const Figure& figure, Output output) {
    constexpr int kDotsPerInch = 96;
    QFont font(QFontInfo(QFont()).family());
    font.setPixelSize(figure.textPixels);
    const QRect area({}, figure.size);
    const int legendLines = area.width() < 45 * figure.textPixels ? 2 : 1;
    const QRect legend(0, 0, area.width(), qCeil(legendLines * legendLineHeight(QFontMetricsF(font))) + 4);
    const Scene scene(figure.picture, area.adjusted(0, legend.height(), 0, 0), font, lightPalette());
    std::vector<Layer> layers = timelineLayers(scene, figure.highlight);
    layers.insert(layers.begin(), {std::nullopt, [&](QPainter& painter) {
                                       painter.fillRect(area, scene.theme.card);
                                       paintLegend(painter, legend, figure.picture, scene.theme);
                                   }});
    return output(Sheet{scene, area, kDotsPerInch}, layers);
}

} // namespace

Expected<QByteArray> renderTimeline(const TimelineCanvas& canvas, ImageFormat format) {
    const std::optional<Scene> shown = canvas.scene();
    if (!shown)
        return failure("there is no picture to save yet");
    const Frame& frame = canvas.workspace().link.frame();
    const Scenario& scenario = canvas.workspace().document.scenario();
    const int line = qRound(shown->metrics.height() * 1.5);
    Highlight highlight = canvas.highlight();
    highlight.hovered.reset();
    Highlight pinnedHighlight = highlight;
    pinnedHighlight.findings.clear();

    const int width = canvas.width();
    const Scene scene(shown->picture, canvas.rect().translated(frame.pinned ? width : 0, 0), shown->font,
                      canvas.palette());
    const Scene pinned(frame.pinned ? *frame.pinned : shown->picture, canvas.rect(), shown->font, canvas.palette());
    const Sheet sheet{scene, canvas.rect().adjusted(0, -4 * line, frame.pinned ? width : 0, 0), canvas.logicalDpiY()};
    const auto paintHeader = [&](QPainter& painter, const Scene& side, const QString& title) {
        Scenario settings = scenario;
        settings.policy = side.picture.policy;
        const QRectF row(side.bounds.left() + 8, -4 * line, width - 16, line);
        painter.setPen(side.theme.text);
        painter.drawText(row, Qt::AlignVCenter, side.metrics.elidedText(title, Qt::ElideMiddle, row.width()));
        painter.drawText(row.adjusted(0, line, 0, 2 * line), Qt::TextWordWrap, formText(describeSettings(settings)));
        paintLegend(painter, row.translated(0, 3 * line), side.picture, side.theme);
    };
    const auto paintBackdrop = [&](QPainter& painter) {
        painter.fillRect(sheet.area, scene.theme.card);
        QString title = formText(describeInputs(scenario));
        for (const Chip& chip : canvas.workspace().view.request().chips)
            title += QObject::tr(", only %1").arg(formText(chip.shown()));
        if (canvas.workspace().view.request().focusKey)
            title += QObject::tr(", only key %1").arg(formText(scene.picture.focusLabel));
        paintHeader(painter, scene, frame.pinned ? "B: " + title : title);
        if (frame.pinned)
            paintHeader(painter, pinned, QObject::tr("A, pinned: %1").arg(title));
    };
    std::vector<Layer> layers = timelineLayers(scene, highlight);
    if (frame.pinned)
        std::ranges::copy(timelineLayers(pinned, pinnedHighlight), std::back_inserter(layers));
    layers.insert(layers.begin(), {std::nullopt, paintBackdrop});
    return format == ImageFormat::Svg ? asSvg(sheet, layers)
                                      : asPng(asImage(sheet, layers, 2 * canvas.devicePixelRatio()));
}

QImage Figure::image(double sharpness) const {
    return paintFigure(*this,
                       [=](const Sheet& sheet, const auto& layers) { return asImage(sheet, layers, sharpness); });
}

QByteArray Figure::svg() const {
    return paintFigure(*this, asSvg);
}

QByteArray renderFigure(const Picture& picture, const std::vector<Finding>& findings) {
    return asPng(Figure{picture, {.findings = findings}}.image(1.5));
}

Expected<void> saveTimelineImage(const TimelineCanvas& canvas, const QString& path) {
    return renderTimeline(canvas, path.endsWith(".svg", Qt::CaseInsensitive) ? ImageFormat::Svg : ImageFormat::Png)
        .and_then([&](const QByteArray& bytes) { return replaceFile(path.toStdString(), bytes.toStdString()); });
}

} // namespace tidemark
