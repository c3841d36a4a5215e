#include <bits/stdc++.h>

// g++ instantiates the templates that a header uses only at the end of each program, unless a constant needs
// them sooner. These strings are a quarter of that work, so they are made here, once.
#if __cpp_lib_constexpr_string >= 201907L
namespace judge_precompiled_header {

template <class Char> constexpr bool use_strings() {
    using String = std::basic_string<Char>;
    Char text[40] = {Char('a'), Char('b')};
    String first(text), second(text, 1), copy(first), range(first.begin(), first.end());
    String filled(30, Char('c')), pointers(text, text + 30), moved(std::move(filled));
    const std::basic_string_view<Char> view(first);
    String viewed(view);

    first += second;
    first += Char('d');
    first.append(30, Char('e'));
    first.resize(300);
    first.reserve(900);
    first.erase(1, 2);
    first.clear();
    first = second;
    first = std::move(copy);
    first.swap(range);
    first = second.substr(1) + second;
    first.pop_back();
    return first.empty() || first == second || first < second || first.find(second) == first.rfind(Char('a'));
}

// Unlike a static_assert, this gets by if some library cannot evaluate it.
template <class... Chars> constexpr int tried = (__builtin_constant_p(use_strings<Chars>()) + ...);
[[maybe_unused]] constexpr int all = tried<char, wchar_t, char8_t, char16_t, char32_t>;

}  // namespace judge_precompiled_header
#endif
