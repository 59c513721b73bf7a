// Column names come from users. These keep any name plain text in each log, and change no ordinary one.
// Bytes that are not UTF-8 become U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace lockstep {

// The result includes the quotes.
std::string json_string(std::string_view name);

// The result is meant to stand between double quotes.
std::string xml_text(std::string_view name);

// XML has no escapes within names, so a character that cannot stand there is spelt _xHHHH_, as in SQL/XML.
std::string xml_attribute_name(std::string_view name);

// Quotes the field if need be, and puts an apostrophe first if a spreadsheet would take it for a formula.
std::string csv_field(std::string_view name);

// MicroDVD has no escapes at all; line breaks and markup are spelt _xHHHH_.
std::string sub_text(std::string_view name);

}  // namespace lockstep
