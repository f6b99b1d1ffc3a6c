#pragma once

#include "formats/records/framing/message_framer.h"
#include "sources/live/channel.h"

namespace tidemark {

class MessageConverter;

/// Frames messages, and turns Avro and Protobuf into JSON, by the input's schema or its registry.
class ConvertingFramer : public MessageFramer {
public:
    ConvertingFramer(FramerSettings settings, const std::shared_ptr<MessageConverter>& converter);

    /// `schemaHeader` is the value of a Kafka record's header `__value_schema_id`, or empty if it has none.
    void pushWithHeader(std::string_view message, std::string_view schemaHeader, const Envelope& envelope,
                        RawBatch& batch);

private:
    std::shared_ptr<MessageConverter> m_converter;
};

/// The framer for the messages of a channel, which outlives it.
Expected<ConvertingFramer> openMessageFramer(Channel& channel);

} // namespace tidemark
