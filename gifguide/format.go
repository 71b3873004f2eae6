package gifguide

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"io"
	"math/bits"
	"slices"
)

// The GIF89a format, a frame at a time. image/gif wants every frame in memory at once,
// and cannot say what one frame costs.

const (
	signature = "GIF89a"
	screen    = "\x70\x00\x00" // 8 bits a channel, and no shared palette
	loop      = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	trailer   = "\x3b"

	fileOverhead = len(signature) + 4 + len(screen) + len(loop) + len(trailer)
)

func writeFile(w io.Writer, size image.Point, frames [][]byte) error {
	head := append(appendShorts([]byte(signature), size.X, size.Y), screen+loop...)
	for _, part := range slices.Concat([][]byte{head}, frames, [][]byte{[]byte(trailer)}) {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

// frameBlock encodes a frame that stays when the next is drawn. The index after the palette's last is transparent.
func frameBlock(area image.Rectangle, palette []rgb, indexes []uint8, delay int) []byte {
	const keepAndTransparent, ownPalette = 1<<2 | 1, 0x80
	depth := max(bits.Len(uint(len(palette))), 2)

	out := appendShorts([]byte{0x21, 0xf9, 4, keepAndTransparent}, delay)
	out = append(out, uint8(len(palette)), 0, 0x2c)
	out = appendShorts(out, area.Min.X, area.Min.Y, area.Dx(), area.Dy())
	out = append(out, ownPalette|uint8(depth-1))
	for _, c := range palette {
		out = append(out, c[:]...)
	}
	out = append(out, make([]byte, 3*(1<<depth-len(palette)))...)

	var packed bytes.Buffer
	packer := lzw.NewWriter(&packed, lzw.LSB, depth)
	_, _ = packer.Write(indexes) // every index fits depth, and a buffer takes all
	_ = packer.Close()
	out = append(out, uint8(depth))
	for block := range slices.Chunk(packed.Bytes(), 255) {
		out = append(append(out, uint8(len(block))), block...)
	}
	return append(out, 0)
}

func appendShorts(out []byte, values ...int) []byte {
	for _, v := range values {
		out = binary.LittleEndian.AppendUint16(out, uint16(v))
	}
	return out
}
