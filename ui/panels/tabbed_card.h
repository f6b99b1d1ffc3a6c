#pragma once

#include "panels/card.h"

class QHBoxLayout;
class QTabBar;

namespace tidemark {

/// A card with a row of tabs, and room for controls beside them, above its content.
class TabbedCard : public Card {
public:
    TabbedCard(const QString& name, const QStringList& titles);

    QTabBar& tabs() { return *m_tabs; }
    void setTabShown(int index, bool isShown);
    void addControl(QWidget* control);
    void addContent(QWidget* content, int stretch);

private:
    QTabBar* m_tabs;
    QHBoxLayout* m_header;
};

} // namespace tidemark
