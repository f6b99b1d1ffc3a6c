#include "panels/term_tips.h"

#include "forms/form_text.h"

#include <QFile>

namespace tidemark {

const Glossary& glossary() {
    static const Glossary terms = [] {
        QFile file(":/manual/docs/glossary.md");
        return Glossary(file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "");
    }();
    return terms;
}

QString termToolTip(const QString& label, const QString& help) {
    constexpr std::size_t kMostTerms = 6;
    // Nearly every help text has these words, which would crowd out the others.
    static const std::vector<const Term*> everyday = glossary().termsIn("event stream window open result input");
    std::vector<const Term*> terms = glossary().termsIn(label.toStdString());
    for (const Term* term : glossary().termsIn(help.toStdString())) {
        if (terms.size() < kMostTerms && std::ranges::count(terms, term) + std::ranges::count(everyday, term) == 0)
            terms.push_back(term);
    }
    QString tip = help.isEmpty() ? QString() : formToolTip(help);
    for (const Term* term : terms)
        tip += QString("<p><b>%1</b>: %2</p>")
                   .arg(formText(term->names.front()).toHtmlEscaped(), formText(term->meaning).toHtmlEscaped());
    return tip;
}

} // namespace tidemark
