#pragma once

#include "sources/live/connections.h"

#include <thread>

namespace tidemark {

/// A source whose records come from a connection on another thread, so that reading never blocks.
class LiveSource final : public Source {
public:
    LiveSource(Connection connection, const InputSettings& input, InputId id, const std::function<void()>& onNews);
    ~LiveSource() override;

    Expected<ReadState> read(RawBatch& batch) override { return m_channel->take(batch); }
    std::vector<std::string> takeWarnings() override { return m_channel->takeWarnings(); }
    SourceStatus status() const override { return m_channel->status(); }
    std::optional<double> progress() const override { return m_channel->progress(); }
    bool beginToEnd() override;

private:
    std::shared_ptr<Channel> m_channel;
    std::thread m_thread;
};

} // namespace tidemark
