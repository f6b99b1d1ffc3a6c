#pragma once

#include "formats/scenario/setting.h"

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
    /// What relative paths start from.
    std::function<QString()> folder;
};

/// The control for one kind of setting.
class SettingEditor {
public:
    virtual ~SettingEditor() = default;

    virtual QWidget* widget() = 0;
    /// `given` is empty if the setting is left at `byDefault`.
    virtual void display(const QString& given, const QString& byDefault) = 0;
    /// Takes back typing that has not been committed, and says whether there was any.
    virtual bool revert() { return false; }
};

/// The parent owns it.
SettingEditor* createEditor(const Setting& setting, const EditorHooks& hooks, QWidget* parent);

} // namespace tidemark
