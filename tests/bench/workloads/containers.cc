// Call-dense C++: strings, maps, sorting and std::function.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

namespace
{
__attribute__((noinline)) std::string make_word(std::mt19937 &random)
{
    std::string word;
    for (unsigned left = 2 + random() % 3; left; left--)
        word += static_cast<char>('a' + random() % 12);
    return word;
}
} // namespace

int main(int argc, char **argv)
{
    std::mt19937 random(1);
    std::size_t total = 0;
    for (int left = argc > 1 ? std::stoi(argv[1]) : 40; left > 0; left--) {
        std::vector<std::string> words(20000);
        std::generate(words.begin(), words.end(), [&] { return make_word(random); });
        std::unordered_map<std::string, int> counts;
        std::map<std::string, std::vector<int>> places;
        for (const auto &word : words)
            places[word].push_back(counts[word]++);
        std::function<bool(const std::string &, const std::string &)> order = std::less<>();
        std::sort(words.begin(), words.end(), order);
        total += counts.size() + places.size() + words.front().size();
    }
    std::printf("%zu\n", total);
}
