#include "timeline/timeline_image.h"

#include "formats/atomic_file.h"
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

QByteArray asPng(const Sheet& sheet, const std::vector<Layer>& layers, double sharpness) {
    QImage image(sheet.area.size() * sharpness, QImage::Format_RGB32);
    image.setDevicePixelRatio(sharpness);
    QPainter painter(&image);
    painter.translate(-sheet.area.topLeft());
    for (const Layer& layer : layers)
        paintLayer(painter, sheet.scene, layer);
    painter.end();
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
    QByteArray elements = bytes.data().mid(bytes.data().indexOf("<g "));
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

} // namespace

Expected<void> saveTimelineImage(const TimelineCanvas& canvas, const QString& path) {
    const std::optional<Scene> scene = canvas.scene();
    if (!scene)
        return failure("there is no picture to save yet");
    const int legendHeight = qRound(scene->metrics.height() * 1.8);
    const Sheet sheet{*scene, canvas.rect().adjusted(0, -legendHeight, 0, 0), canvas.logicalDpiY()};
    Highlight highlight = canvas.highlight();
    highlight.hovered.reset();
    std::vector<Layer> layers = timelineLayers(*scene, highlight);
    const auto paintBackdrop = [&](QPainter& painter) {
        painter.fillRect(sheet.area, scene->theme.card);
        paintLegend(painter, QRectF(scene->plot.left(), -legendHeight, scene->plot.width(), legendHeight),
                    scene->picture, scene->theme);
    };
    layers.insert(layers.begin(), {std::nullopt, paintBackdrop});
    const QByteArray bytes = path.endsWith(".svg", Qt::CaseInsensitive)
                                 ? asSvg(sheet, layers)
                                 : asPng(sheet, layers, 2 * canvas.devicePixelRatio());
    return replaceFile(path.toStdString(), bytes.toStdString());
}

} // namespace tidemark
