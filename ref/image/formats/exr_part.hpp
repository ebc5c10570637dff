#pragma once

#include <ImfIO.h>
#include <ImfMultiPartInputFile.h>

#include "image/formats/decoders.hpp"

namespace gt {

class ExrSource : public Imf::IStream {
public:
    explicit ExrSource(const ByteSource& bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

    bool read(char* to, int size) override;
    std::uint64_t tellg() override { return at_; }
    void seekg(std::uint64_t at) override { at_ = at; }

private:
    const ByteSource& bytes_;
    std::uint64_t at_ = 0;
};

/// An open file. It starts no threads, and does not try to mend a broken table of chunks.
struct ExrReader {
    explicit ExrReader(const ByteSource& bytes) : source(bytes), file(source, 0, false) {}

    ExrSource source;
    Imf::MultiPartInputFile file;
};

/// The data window of one flat part, whose size has been checked. Luminance and chroma become R, G and B.
Image read_exr_part(const ByteSource& bytes, int part, const Imf::Header& header);

}  // namespace gt
