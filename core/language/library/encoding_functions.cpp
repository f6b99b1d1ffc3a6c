#include "language/function_table.h"
#include "language/library/value_text.h"
#include "model/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <nettle/nettle-meta.h>
#include <re2/re2.h>

// Hashes, URLs, and other ways to write a text as another.

namespace tidemark {
namespace {

Value hashOf(const std::string& text, const std::string& name) {
    const nettle_hash* hash = nettle_lookup_hash(name.c_str());

    std::vector<std::max_align_t> context(hash->context_size / sizeof(std::max_align_t) + 1);
    std::string digest(hash->digest_size, '\0');
    hash->init(context.data());
    hash->update(context.data(), text.size(), reinterpret_cast<const std::uint8_t*>(text.data()));
    hash->digest(context.data(), digest.size(), reinterpret_cast<std::uint8_t*>(digest.data()));
    return Value::ofText(absl::BytesToHexString(digest));
}

Value hashOfLength(const Arguments& in) {
    const std::int64_t bits = in.integer(1);
    if (bits != 224 && bits != 256 && bits != 384 && bits != 512)
        failJob("SHA2 takes a length of 224, 256, 384 or 512 bits, but got {}.", bits);
    return hashOf(in.text(0), fmt::format("sha{}", bits));
}

std::u16string utf16Of(std::string_view text) {
    std::u16string units;
    for (const char32_t character : decodeUtf8(text)) {
        if (character > 0xFFFF)
            units += static_cast<char16_t>(0xD7C0 + (character >> 10));
        units += static_cast<char16_t>(character > 0xFFFF ? 0xDC00 + (character & 0x3FF) : character);
    }
    return units;
}

Value hashCodeOfText(const Arguments& in) {
    std::uint32_t hash = 0;
    for (const char16_t unit : utf16Of(in.text(0)))
        hash = hash * 31 + unit;
    return Value::ofWhole(wrapped(std::abs(std::int64_t{static_cast<std::int32_t>(hash)}), TypeKind::Int));
}

Value hashCodeOfInteger(const Arguments& in) {
    const std::int64_t number = in.integer(0);
    return Value::ofWhole(
        wrapped(in.type(0).kind == TypeKind::BigInt ? number ^ (number >> 32) : number, TypeKind::Int));
}

Value fromBase64(const Arguments& in) {
    std::string bytes;
    if (in.text(0).find_first_of(" \t\r\n.") != std::string::npos || !absl::Base64Unescape(in.text(0), &bytes))
        failJob("FROM_BASE64 got {}, which is not Base64.", inQuotes(abridged(in.text(0), 80), '\''));
    return Value::ofText(encodeUtf8(decodeUtf8(bytes)));
}

bool isHex(std::string_view text) {
    return std::ranges::all_of(text, absl::ascii_isxdigit);
}

/// Flink makes a zero of the first digit of an odd number of them.
Value fromHex(const Arguments& in) {
    const std::string text = in.text(0);
    return isHex(text) ? Value::ofText(bytesOfHex(text.size() % 2 == 0 ? text : "00" + text.substr(1))) : Value();
}

/// The highest character of a set that has a byte for each, or 0 for UTF-8.
std::optional<char32_t> highestCharacter(std::string_view characterSet) {
    const std::string name = lowerCase(characterSet);
    if (name == "utf-8" || name == "utf8")
        return 0;
    return name == "iso-8859-1" ? 0xFF : name == "us-ascii" ? std::optional<char32_t>(0x7F) : std::nullopt;
}

void bindCharacterSet(Expression& call) {
    if (const auto name = constantText(call, 1); !name || !highestCharacter(*name))
        refuseAt(call.span, "Tidemark cannot run {} with any character set but 'UTF-8', 'ISO-8859-1' and 'US-ASCII'.",
                 call.name);
}

Value encodeText(const Arguments& in) {
    const char32_t highest = *highestCharacter(in.text(1));
    std::string bytes;
    for (const char32_t character : decodeUtf8(in.text(0)))
        bytes += character <= highest ? static_cast<char>(character) : '?';
    return highest == 0 ? in[0] : Value::ofText(bytes);
}

Value decodeText(const Arguments& in) {
    const char32_t highest = *highestCharacter(in.text(1));
    std::u32string characters;
    for (const char byte : in.text(0))
        characters += static_cast<unsigned char>(byte) <= highest ? static_cast<unsigned char>(byte) : U'\uFFFD';
    return Value::ofText(encodeUtf8(highest == 0 ? decodeUtf8(in.text(0)) : characters));
}

Value encodeUrl(const Arguments& in) {
    std::string text;
    for (const char letter : in.text(0)) {
        const auto byte = static_cast<unsigned char>(letter);
        if (absl::ascii_isalnum(byte) || std::string_view(".-*_ ").find(letter) != std::string_view::npos)
            text += letter == ' ' ? '+' : letter;
        else
            text += fmt::format("%{:02X}", byte);
    }
    return Value::ofText(text);
}

Value decodeUrl(const Arguments& in) {
    const std::string text = in.text(0);
    std::string bytes;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '%') {
            bytes += text[i] == '+' ? ' ' : text[i];
            continue;
        }
        const std::string digits = text.substr(i + 1, 2);
        if (digits.size() < 2 || !isHex(digits))
            return {};
        bytes += bytesOfHex(digits);
        i += 2;
    }
    return Value::ofText(encodeUtf8(decodeUtf8(bytes)));
}

Value queryParameter(std::string_view query, const std::string& key) {
    const std::string pairs = '&' + std::string(query);
    const std::size_t found = pairs.find('&' + key + '=');
    const std::size_t begin = found + key.size() + 2;
    return found == std::string::npos ? Value() : Value::ofText(pairs.substr(begin, pairs.find('&', begin) - begin));
}

/// Java takes only the protocols that it has a handler for.
Value partOfUrl(const Arguments& in) {
    static const RE2 kUrl(R"((?is)(https?|ftp|file|mailto):(?://((?:([^/?#@]*)@)?(\[[^\]]*\]|[^/?#:]*)(?::\d*)?))?)"
                          R"((((?:/[^?#]*)?)(?:\?([^#]*))?)(?:#(.*))?)");
    constexpr std::array<std::string_view, 9> kParts = {"",     "PROTOCOL", "AUTHORITY", "USERINFO", "HOST",
                                                        "FILE", "PATH",     "QUERY",     "REF"};
    std::array<re2::StringPiece, kParts.size()> groups;
    const std::string url(javaTrimmed(in.text(0)));
    const std::string part = in.text(1);
    const auto index = static_cast<std::size_t>(std::ranges::find(kParts, part) - kParts.begin());
    if (index % kParts.size() == 0 || !kUrl.Match(url, 0, url.size(), RE2::ANCHOR_BOTH, groups.data(), groups.size()))
        return {};
    const std::string text(groups[index]);
    if (in.size() > 2)
        return part == "QUERY" ? queryParameter(text, in.text(2)) : Value();
    return groups[index].data() || part == "HOST" ? Value::ofText(part == "PROTOCOL" ? lowerCase(text) : text)
                                                  : Value();
}

constexpr ResultRule kBytesOrNull{TypeKind::Bytes, Nulls::Possible};

constexpr Function kEncodingFunctions[] = {
    {"MD5,SHA1,SHA224,SHA256,SHA384,SHA512", "s", kText,
     [](const Arguments& in) { return hashOf(in.text(0), lowerCase(in.call.name)); }},
    {"SHA2", "si", kText, hashOfLength},
    {"HASH_CODE", "t", kInt, hashCodeOfText},
    {"HASH_CODE", "l", kInt, hashCodeOfInteger},
    {"TO_BASE64", "s", kText, [](const Arguments& in) { return Value::ofText(absl::Base64Escape(in.text(0))); }},
    {"FROM_BASE64", "s", kText, fromBase64},
    {"BIN", "l", kText,
     [](const Arguments& in) { return Value::ofText(fmt::format("{:b}", static_cast<std::uint64_t>(in.integer(0)))); }},
    {"HEX", "l", kText,
     [](const Arguments& in) { return Value::ofText(fmt::format("{:X}", static_cast<std::uint64_t>(in.integer(0)))); }},
    {"HEX", "t", kText,
     [](const Arguments& in) { return Value::ofText(absl::AsciiStrToUpper(absl::BytesToHexString(in.text(0)))); }},
    {"UNHEX", "t", kBytesOrNull, fromHex},
    {"ENCODE", "tt", kBytesOrNull, encodeText, bindCharacterSet},
    {"DECODE", "st", kTextOrNull, decodeText, bindCharacterSet},
    {"URL_ENCODE", "t", kTextOrNull, encodeUrl},
    {"URL_DECODE", "t", kTextOrNull, decodeUrl},
    {"PARSE_URL", "tt[t", kTextOrNull, partOfUrl},
};

} // namespace

Functions encodingFunctions() {
    return kEncodingFunctions;
}

} // namespace tidemark
