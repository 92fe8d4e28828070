package kubehale

import "strings"

// The host hands over valid JSON, so nothing here validates. Reading in place costs no memory,
// where decoding a large object into maps would exceed a rule's.

// cutValue splits off the first value of text, after any space, comma or colon.
// The value is empty at the end of an array or object.
func cutValue(text string) (value, rest string) {
	start := 0
	for start < len(text) && (text[start] <= ' ' || text[start] == ',' || text[start] == ':') {
		start++
	}
	text = text[start:]
	end := valueEnd(text)
	return text[:end], text[end:]
}

func valueEnd(text string) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return at
			}
		default:
			if depth == 0 {
				return scalarEnd(text)
			}
		}
		if depth == 0 {
			return min(at+1, len(text))
		}
	}
	return len(text)
}

func scalarEnd(text string) int {
	for at := range len(text) {
		if c := text[at]; c == ',' || c == '}' || c == ']' || c <= ' ' {
			return at
		}
	}
	return len(text)
}

// inside gives what follows the opening bracket of an array or object, and nothing of any other value.
func inside(value, bracket string) string {
	if rest, found := strings.CutPrefix(value, bracket); found {
		return rest
	}
	return ""
}
