#include "testlib.h"

// A fault in the jury's answer ends as FAIL, because testlib treats errors on `ans` that way.
void read_receipt(InStream& stream, long long bill) {
    int entries = stream.readInt(1, 20, "k");
    long long owed = bill;  // counted down, since the sum of twenty entries could overflow
    for (int i = 0; i < entries; i++) {
        long long entry = stream.readLong(1LL, bill, "entry");
        std::string digits = std::to_string(entry);
        if (digits.find_first_not_of(digits[0]) != std::string::npos)
            stream.quitf(_wa, "%lld is not sticky", entry);
        if (entry > owed) stream.quitf(_wa, "the entries add up to more than %lld", bill);
        owed -= entry;
    }
    if (owed > 0) stream.quitf(_wa, "the entries add up to %lld, not %lld", bill - owed, bill);
}

int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    int t = inf.readInt();
    for (int customer = 1; customer <= t; customer++) {
        setTestCase(customer);
        long long bill = inf.readLong();
        read_receipt(ans, bill);
        read_receipt(ouf, bill);
    }
    quitf(_ok, "every receipt is right");
}
