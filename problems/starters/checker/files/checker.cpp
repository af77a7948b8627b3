// checker <input> <contestant's output> <jury's answer>
// One function reads both outputs, so the jury's is checked too: testlib turns a fault in it into FAIL.
#include "testlib.h"

bool has_pair(InStream& stream, const std::vector<int>& a) {
    int n = a.size();
    int first = stream.readInt(-1, n, "first");
    if (first == -1) return false;
    int second = stream.readInt(1, n, "second");
    if (first == 0 || first == second) stream.quitf(_wa, "%d and %d are not two socks", first, second);
    if (a[first - 1] != a[second - 1]) stream.quitf(_wa, "socks %d and %d differ in colour", first, second);
    return true;
}

int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    std::vector<int> a(inf.readInt());
    for (int& value : a) value = inf.readInt();

    bool jury = has_pair(ans, a), contestant = has_pair(ouf, a);
    if (jury && !contestant) quitf(_wa, "there is a pair");
    if (contestant && !jury) quitf(_fail, "the contestant has found a pair that the jury missed");
    quitf(_ok, jury ? "a pair" : "no pair");
}
