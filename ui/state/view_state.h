#pragma once

#include "state/session_link.h"

#include <QObject>

namespace tidemark {

/// Owns zoom, selection and the rest of what the user wants to see, and tells the worker of every change.
class ViewState : public QObject {
    Q_OBJECT

public:
    explicit ViewState(SessionLink& link) : m_link(link) {}

    const ViewRequest& request() const { return m_request; }

    template <typename Member, typename Value>
    void set(Member ViewRequest::*member, Value&& value) {
        ViewRequest request = m_request;
        request.*member = std::forward<Value>(value);
        adopt(std::move(request));
    }

    /// Selects it, and pans to `time` if that is out of view.
    void reveal(const Selection& selection, Timestamp time);
    /// Keeps what is at `anchor`, from 0 at the left edge to 1 at the right, where it is. Without one, a view that
    /// follows the playhead goes on following it.
    void zoom(double factor, std::optional<double> anchor = std::nullopt);
    /// By this share of the view's width.
    void pan(double share);
    void showRange(const TimeSpan& range);
    void showAll();
    /// Goes to another view. Its range starts afresh if the old one would show nothing there.
    void chooseKind(TimelineKind kind);
    void chooseStage(std::uint32_t stage);
    /// Takes the place of all that was asked for.
    void send(ViewRequest request);
    /// Adds a chip to the search.
    void narrow(const Chip& chip);
    /// Keeps both axes still, whatever the events do, with arrival time running up.
    void hold(const TimeSpan& range, const Heights& heights);
    /// The same, with these times and some room to spare on both axes.
    void holdAround(const TimeSpan& times);
    /// Makes the view follow the playhead again, unless it is held.
    void followPlayhead();
    void resetZoom();
    /// The user's choice, which `forgetDocument` comes back to.
    void chooseTimeBase(TimeBase base);
    /// For a new document, to which a lesson's or a sandbox's way of showing things does not apply.
    void forgetDocument();
    /// For a new journal: nothing that was picked means anything there.
    void forgetPlace();

signals:
    void changed();

private:
    void adopt(ViewRequest request);
    /// The range of the view on screen is one of arrival times.
    bool showsArrivals() const;
    /// The range that is on screen, or soon will be.
    TimeSpan range() const;

    SessionLink& m_link;
    ViewRequest m_request;
    TimeBase m_chosenTimeBase = TimeBase::Utc;
};

} // namespace tidemark
