#include "shell/prompts.h"

#include "forms/form_text.h"
#include "model/address.h"
#include "model/text.h"
#include "sources/files/file_list.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

namespace tidemark {

bool mayReachOut(QWidget& parent, const Scenario& scenario) {
    QStringList plans;
    for (const InputSettings& input : scenario.inputs) {
        if (startsProgram(input.source))
            plans << QObject::tr("• start the program duckdb, to read %1").arg(formText(input.source.path));
        if (!input.source.usesNetwork())
            continue;
        const NetworkSettings& network = input.source.network;
        const auto addPlan = [&](const std::string& plan, const std::string& variable) {
            plans << "• " + formText(plan);
            if (!variable.empty())
                plans.back() += QObject::tr(", and send it the value of $%1 as a password").arg(formText(variable));
            if (!network.certificateFile.empty())
                plans.back() += QObject::tr(", and show it the certificate %1").arg(formText(network.certificateFile));
        };
        addPlan(describeEndpoint(input.source), network.passwordVariable);
        if (!network.registry.empty())
            addPlan("connect to the schema registry " + network.registry, network.registryPasswordVariable);
    }
    if (plans.isEmpty())
        return true;
    plans.removeDuplicates();
    QMessageBox box(QMessageBox::Question, QObject::tr("Allow this scenario?"),
                    QObject::tr("This scenario will:") + "\n\n" + plans.join('\n'), QMessageBox::Cancel, &parent);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* allow = box.addButton(QObject::tr("&Allow"), QMessageBox::AcceptRole);
    box.setDefaultButton(QMessageBox::Cancel);
    box.exec();
    return box.clickedButton() == allow;
}

std::optional<std::string> promptToSaveCapture(QWidget& parent, std::int64_t records) {
    const auto answer = QMessageBox::question(
        &parent, QObject::tr("Unsaved capture"),
        QObject::tr("This would discard %1 from a live input. Save the capture as a recording first?")
            .arg(formText(countOf(records, "record"))),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, QMessageBox::Save);
    if (answer == QMessageBox::Discard)
        return "";
    const QString path = answer == QMessageBox::Save ? chooseRecordingFile(parent) : QString();
    return path.isEmpty() ? std::nullopt : std::optional(path.toStdString());
}

QString chooseRecordingFile(QWidget& parent) {
    return chooseFileToWrite(parent, QObject::tr("Record to a file"), "capture.tidemark",
                             {QObject::tr("Recordings (*.tidemark)")});
}

OverwriteAnswer promptToOverwrite(QWidget& parent, const QString& path) {
    QMessageBox box(QMessageBox::Warning, QObject::tr("The file has changed"),
                    QObject::tr("%1 was changed outside Tidemark since you opened or last saved it. If you overwrite "
                                "it, those changes are lost.")
                        .arg(QFileInfo(path).fileName()),
                    QMessageBox::Cancel, &parent);
    box.setTextFormat(Qt::PlainText);
    const QPushButton* overwrite = box.addButton(QObject::tr("&Overwrite"), QMessageBox::DestructiveRole);
    QPushButton* elsewhere = box.addButton(QObject::tr("Save &As…"), QMessageBox::AcceptRole);
    box.setDefaultButton(elsewhere);
    box.exec();
    if (box.clickedButton() == overwrite)
        return OverwriteAnswer::Overwrite;
    return box.clickedButton() == elsewhere ? OverwriteAnswer::SaveElsewhere : OverwriteAnswer::Cancel;
}

std::string promptForPassword(QWidget& parent, const InputSettings& input) {
    const QString question =
        QObject::tr("The password of %1, to %2.\nIt is never saved.")
            .arg(formText(input.source.network.username), formText(describeEndpoint(input.source)));
    return QInputDialog::getText(&parent, QObject::tr("Password"), formToolTip(question), QLineEdit::Password)
        .toStdString();
}

QDialog* showWarningList(QWidget& parent, const QString& name, const QString& title, const QString& heading,
                         const QStringList& warnings) {
    auto* dialog = new QDialog(&parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* label = new QLabel(heading);
    label->setTextFormat(Qt::PlainText);
    auto* list = new QPlainTextEdit("• " + warnings.join("\n• "));
    list->setObjectName(name);
    list->setAccessibleName(heading);
    list->setReadOnly(true);
    list->setTabChangesFocus(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::close);
    auto* layout = new QVBoxLayout(dialog);
    for (QWidget* part : std::initializer_list<QWidget*>{label, list, buttons})
        layout->addWidget(part);
    dialog->resize(720, 280);
    dialog->show();
    return dialog;
}

QString chooseFileToWrite(QWidget& parent, const QString& title, const QString& proposal, const QStringList& filters) {
    QFileDialog dialog(&parent, title);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto follow = [&](const QString& filter) { dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1)); };
    QObject::connect(&dialog, &QFileDialog::filterSelected, follow);
    follow(filters.front());
    dialog.selectFile(proposal);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

} // namespace tidemark
