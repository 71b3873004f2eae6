package fonts

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"pgregory.net/rapid"

	"github.com/roombrowser/roombrowser/internal/testkit/propertytest"
)

var system Set

func ids(t *Text) (list []font.GID) {
	for _, g := range t.glyphs {
		list = append(list, g.id)
	}
	return list
}

func line(text string) *Text { return system.Layout(text, Style{Size: 20}) }

func ink(t *Text) (pixels int) {
	img := image.NewAlpha(image.Rectangle{Max: t.Size})
	t.Draw(img, image.Point{}, color.White)
	for _, v := range img.Pix {
		pixels += int(v >> 7)
	}
	return pixels
}

func TestEveryScriptHasItsGlyphs(t *testing.T) {
	for _, text := range []string{"Export", "导出发票", "Tiếp tục xuất hóa đơn", "تصدير الفواتير", "ייצוא", "エクスポート", "내보내기", "Экспорт"} {
		if laid := line(text); slices.Contains(ids(laid), 0) || ink(laid) < 100 {
			t.Errorf("%s: glyphs %v, %d pixels of ink; are the Noto fonts installed?", text, ids(laid), ink(laid))
		}
	}
}

func TestChineseGetsItsOwnForms(t *testing.T) {
	family := line("直").glyphs[0].face.Describe().Family
	if strings.HasSuffix(family, "JP") || strings.HasSuffix(family, "KR") {
		t.Errorf("drawn in %s", family)
	}
}

func TestVietnameseIsOneFontHoweverItWasTyped(t *testing.T) {
	composed, decomposed := line("Tiếp được"), line("Tie\u0302\u0301p đu\u031bo\u031b\u0323c")
	if !slices.Equal(composed.glyphs, decomposed.glyphs) {
		t.Errorf("%v differs from %v", ids(decomposed), ids(composed))
	}
	if slices.ContainsFunc(composed.glyphs, func(g glyph) bool { return g.face != composed.glyphs[0].face }) {
		t.Error("the words mix fonts")
	}
}

func TestArabicLettersJoin(t *testing.T) {
	if alone, joined := ids(line("ع")), ids(line("ععع")); slices.Contains(joined, alone[0]) {
		t.Errorf("the isolated form %v is in the word %v", alone, joined)
	}
}

func TestReadingOrder(t *testing.T) {
	for text, fromLeft := range map[string]string{
		"אב":         "בא",
		"אב 12":      "12בא",
		"אב cd":      "cdבא",
		"x אב y":     "xבאy",
		"x א 12 ב y": "xב12אy",
		"x א 12 y ב": "x12אyב",
		"x ١ א y":    "xא١y",
	} {
		laid := line(text)
		var got []rune
		for _, g := range laid.glyphs {
			for _, r := range fromLeft {
				if id, _ := g.face.NominalGlyph(r); id == g.id {
					got = append(got, r)
				}
			}
		}
		if string(got) != fromLeft || laid.RightToLeft != strings.HasPrefix(text, "א") {
			t.Errorf("%+q: %+q from the left, right to left %v; want %+q", text, string(got), laid.RightToLeft, fromLeft)
		}
	}
}

func TestEmojiHaveTheirColours(t *testing.T) {
	for _, text := range []string{"🎉", "✅", "❤️", "👩🏽‍💻", "🇻🇳", "1️⃣"} {
		laid := line(text)
		img := image.NewRGBA(image.Rectangle{Max: laid.Size})
		laid.Draw(img, image.Point{}, color.White)
		coloured := 0
		for pixel := range slices.Chunk(img.Pix, 4) {
			if slices.Max(pixel[:3])-slices.Min(pixel[:3]) > 40 {
				coloured++
			}
		}
		if coloured < 60 || laid.Size.X > 30 {
			t.Errorf("%s is %d wide, with %d coloured pixels; is Noto Color Emoji installed?", text, laid.Size.X, coloured)
		}
	}
	if mixed, plain := line("1 🎉 #2"), line("1 #2"); mixed.glyphs[0] != plain.glyphs[0] || mixed.Size.X > plain.Size.X+35 {
		t.Errorf("digits or spaces beside an emoji are in its font: %d wide, and %d without it", mixed.Size.X, plain.Size.X)
	}
}

func TestWrapping(t *testing.T) {
	one := line("x").Size.Y
	for _, text := range []string{strings.Repeat("导出", 10), strings.Repeat("word ", 8), strings.Repeat("w", 25), strings.Repeat("تصدير ", 9)} {
		if size := system.Layout(text, Style{Size: 20, Width: 120}).Size; size.X > 120 || size.X < 80 || size.Y < 3*one {
			t.Errorf("%s: %v", text, size)
		}
		cut := system.Layout(text, Style{Size: 20, Width: 120, Lines: 2})
		if cut.Size.Y != 2*one || !slices.Contains(ids(cut), ids(line("…"))[0]) {
			t.Errorf("%s in two lines: %v, glyphs %v", text, cut.Size, ids(cut))
		}
	}
}

func TestWithNoSystemFont(t *testing.T) {
	gone := fontscan.Footprint{Location: fontscan.Location{File: "no such file"}}
	gone.Runes.Add('a')
	bare := Set{library: newLibrary([]fontscan.Footprint{gone})}
	if latin := bare.Layout("Café", Style{Size: 20}); slices.Contains(ids(latin), 0) || ink(latin) < 50 {
		t.Errorf("Latin: glyphs %v", ids(latin))
	}
	if missing := bare.Layout("导出", Style{Size: 20}); !slices.Equal(ids(missing), []font.GID{0, 0}) || ink(missing) == 0 {
		t.Errorf("Chinese: glyphs %v, %d pixels of ink; want two boxes", ids(missing), ink(missing))
	}
}

func TestAnyTextKeepsToItsLines(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "Wide", " ", "\n", "\x00", "\xff", "导", "。", "ع", "א", "7", "(", "\u0301", "\u200d", "\u202e", "\u2067", "\u2029", "\U0010fffd", "👩‍💻"})
	propertytest.Check(t, func(t *rapid.T) {
		style := Style{Size: 20, Width: rapid.IntRange(1, 300).Draw(t, "width"), Lines: rapid.IntRange(1, 3).Draw(t, "lines")}
		laid := system.Layout(strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), ""), style)
		ink(laid)
		if laid.Size.Y > style.Lines*line("x").Size.Y || laid.Size.X > max(style.Width+1, 100) {
			t.Fatalf("%v", laid.Size)
		}
	})
}

func TestAnEndlessTextIsCut(t *testing.T) {
	if n := len(system.Layout(strings.Repeat("导", 1<<20), Style{Size: 8, Width: 400}).glyphs); n > maxRunes+1 {
		t.Errorf("%d glyphs", n)
	}
}

func TestOneSetServesManyGoroutines(t *testing.T) {
	want := ink(line("Export 导出"))
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if got := ink(line("Export 导出")); got != want {
				t.Errorf("%d pixels of ink, want %d", got, want)
			}
		})
	}
	all.Wait()
}
