#pragma once

#include "formats/scenario/setting.h"

#include <QMap>
#include <QStringList>
#include <QWidget>

#include <functional>

namespace tidemark {

/// What an editor needs from the row that it sits in.
struct EditorHooks {
    /// The user gave a new value, as `--set` would spell it.
    std::function<void(const QString&)> commit;
    /// The user is done with this field for now.
    std::function<void()> finish;
    std::function<QStringList()> knownFields;
    /// The columns known so far, by table.
    std::function<QMap<QString, QStringList>()> knownTables;
    /// What relative paths start from.
    std::function<QString()> folder;
};

/// The control for one kind of setting.
class SettingEditor {
public:
    virtual ~SettingEditor() = default;

    virtual QWidget* widget() = 0;
    /// With one, this stands beside the label, and the widget has the full width below.
    virtual QWidget* companion() { return nullptr; }
    /// Hears what is wrong with the value; empty if nothing is.
    virtual void markError(const QString& /*message*/) {}
    /// `given` is empty if the setting is left at `byDefault`.
    virtual void display(const QString& given, const QString& byDefault) = 0;
    /// Takes back typing that has not been committed, and says whether there was any.
    virtual bool revert() { return false; }
};

/// The parent owns it.
SettingEditor* createEditor(const Setting& setting, const EditorHooks& hooks, QWidget* parent);

} // namespace tidemark
