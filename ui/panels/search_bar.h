#pragma once

#include "state/workspace.h"

#include <QWidget>

class QCompleter;
class QHBoxLayout;
class QLabel;
class QLineEdit;
class QStringListModel;

namespace tidemark {

/// Takes what to search for, and shows all that narrows the views as chips that can be removed.
class SearchBar : public QWidget {
    Q_OBJECT

public:
    explicit SearchBar(Workspace& workspace, QWidget* parent = nullptr);

    void focusText();
signals:
    /// Empty text takes the last message back.
    void failed(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void submit();
    void sayError(const QString& message);
    void offerFields();
    void showChips();
    void addChip(const QString& label, const std::function<void()>& remove);
    void refresh();
    void selectOnlyHit(const Picture& picture);

    Workspace& m_workspace;
    QLineEdit* m_text;
    QStringListModel* m_offers;
    QCompleter* m_completer;
    QHBoxLayout* m_chips;
    QLabel* m_status;
    bool m_hasFailed = false;
    std::vector<Chip> m_shownChips;
    std::optional<std::string> m_shownKey;
    std::optional<Seq> m_hit;
    /// The hit is selected, and is to be brought into view once its time is known.
    bool m_isRevealing = false;
};

} // namespace tidemark
