// Tar and cpio archives, and so Debian's, RPM's and conda's packages. A compressed one can only be
// read from its start. A first pass lists the members, since they need their neighbours, and holds
// on to as many as a budget allows. The others are unpacked in a second pass, as their turn comes.
#include <llvm/Support/Path.h>

#include <future>
#include <mutex>

#include "read/containers/containers.hpp"
#include "read/containers/members.hpp"
#include "read/containers/tar_reader.hpp"
#include "read/formats.hpp"
#include "read/listings/includes.hpp"
#include "read/save_temps.hpp"
#include "read/skipped.hpp"
#include "read/triton.hpp"
#include "support/input_error.hpp"
#include "support/ranking.hpp"

namespace gfxocc {
namespace {

using Entry = TarReader::Entry;

// Besides the largest member, which must fit in memory anyway.
constexpr std::uint64_t most_held = 64 << 20;
constexpr std::size_t most_entries = 1 << 20;
// About what it costs to list a member, however small.
constexpr std::uint64_t cost_of_entry = 2048;

struct Member {
  std::string name;
  std::size_t entry = 0;  ///< Counted from 1.
  std::uint64_t size = 0;
  bool is_promising = false;
  std::optional<std::string> why_skipped;
  std::optional<Bytes> held;
};

class Tar final : public Members {
 public:
  explicit Tar(Part part) : part_(std::move(part)) {}

  /// If it throws, the members before the fault are still listed.
  void list_members() {
    std::uint64_t spent = 0;
    const auto spend_up_to = [&](std::uint64_t total) {
      if (total > spent) part_.place.spend_allowance(total - std::exchange(spent, total));
    };
    TarReader reader(part_, spend_up_to);
    std::uint64_t declared = 0;
    while (const std::optional<Entry> entry = reader.next()) {
      if (reader.entries_read() > most_entries)
        fail("it has over {} members, like a decompression bomb; unpack it first", most_entries);
      check_size(*entry);
      declared += entry->size + cost_of_entry + entry->name.size() + entry->target.size();
      spend_up_to(declared);
      if (entry->kind == Entry::Kind::symbolic_link)
        links_.push_back(*entry);
      else if (entry->kind != Entry::Kind::other)
        add(*entry, reader);
    }
    follow_links();
  }

  static void add_parts(const std::shared_ptr<Tar>& tar, Contents& contents) {
    const TritonCopies copies(tar->names(), *tar);
    IncludedFiles included;
    // To open any other member would take a pass of its own.
    for (const Member& member : tar->members_)
      if (member.held) included.add_those_of(place_among(tar, tar->part_.place, member.name));
    std::vector<const Member*> wanted;
    for (const Member& member : tar->members_)
      if ((member.is_promising || member.why_skipped) && !copies.includes(member.name) &&
          !included.has(member.name))
        wanted.push_back(&member);
    // The order in which they are opened, which the second pass must follow.
    sort_greatest_first(wanted, [](const Member* member) { return -stage_of(member->name); });

    for (const Member* member : wanted) {
      const std::size_t turn = tar->turns_.size();
      if (!member->held && !member->why_skipped)
        tar->turns_.emplace_back([self = tar.get(), member] { return self->read_on_to(*member); });
      Place place = place_among(tar, tar->part_.place, member->name);
      place.expansion *= std::max(
          static_cast<double>(member->size) / static_cast<double>(tar->part_.bytes.size()), 1.0);
      contents.parts.push_back({std::move(place), [tar, member, turn](Place&) {
                                  if (member->why_skipped) throw Skipped(*member->why_skipped);
                                  return member->held ? *member->held : tar->take(turn);
                                }});
    }
    put_temporary_files_last(contents.parts);
  }

 private:
  /// Also for a member of no interest, which must be unpacked to get past it.
  void check_size(const Entry& entry) const {
    try {
      part_.place.check_unpacked_size(part_.bytes.size(), entry.size);
    } catch (const InputError& error) {
      fail("reading stops at {}, for unless the archive is truncated, {}", normal(entry.name),
           error.what());
    }
  }

  void add(const Entry& entry, TarReader& reader) {
    std::optional<std::size_t> index;
    if (entry.kind == Entry::Kind::hard_link) index = index_of(entry.target);
    // cpio may give the contents with the last of a file's names.
    if (!index || (members_[*index].size == 0 && entry.size != 0)) {
      Member member = read_member(entry, reader);
      if (!index) index = members_.size();
      members_.resize(std::max(members_.size(), *index + 1));
      members_[*index] = std::move(member);
    }
    name(entry.name, *index);
  }

  Member read_member(const Entry& entry, TarReader& reader) {
    Member member{.name = normal(entry.name), .entry = reader.entries_read(), .size = entry.size};
    const std::uint64_t start_size = std::min(entry.size, telling_size);
    const Bytes start =
        entry.in_place ? entry.in_place->slice(0, start_size, entry.name) : reader.read(start_size);
    member.is_promising = entry.size != 0 && might_hold_kernels(start);
    if (!member.is_promising) member.why_skipped = why_not_code(member.name, start);
    member.held = entry.size == 0 ? Bytes() : entry.in_place;
    const bool is_looked_up = may_describe_triton_kernel(member.name, entry.size);
    if (!member.held && (is_looked_up || (member.is_promising && make_room(entry.size))))
      member.held = reader.read(entry.size, start);
    reader.skip_rest();
    return member;
  }

  bool make_room(std::uint64_t size) {
    const std::uint64_t others = held_ + std::min(size, largest_held_);
    if (others > most_held) return false;
    held_ = others;
    largest_held_ = std::max(size, largest_held_);
    return true;
  }

  /// A link is one more name of a member. Packages often link to the libraries of others.
  void follow_links() {
    namespace path = llvm::sys::path;
    constexpr int longest_chain = 8;
    for (int round = 0; round < longest_chain; ++round)
      std::erase_if(links_, [&](const Entry& link) {
        const std::optional<std::size_t> index = index_of(
            link.target.starts_with('/') ? link.target
                                         : path::parent_path(link.name).str() + '/' + link.target);
        if (index) name(link.name, *index);
        return index.has_value();
      });
    for (const Entry& link : std::exchange(links_, {}))
      if (is_named_as_gpu_code(link.name))
        members_.push_back({.name = normal(link.name),
                            .why_skipped = formatted(
                                "it is a link to {}, which is not in the archive", link.target)});
  }

  /// Parts are begun in order, so an earlier turn belongs to a thread that is about to ask.
  Bytes take(std::size_t turn) {
    const std::scoped_lock lock(mutex_);
    while (next_turn_ <= turn) turns_[next_turn_++]();
    return turns_[turn].get_future().get();
  }

  Bytes read_on_to(const Member& member) {
    // A reader that has thrown is not used again.
    std::unique_ptr<TarReader> reader = std::move(second_pass_);
    if (!reader || reader->entries_read() >= member.entry)
      reader = std::make_unique<TarReader>(part_, [](std::uint64_t) {});
    Bytes bytes = read(*reader, member);
    second_pass_ = std::move(reader);
    return bytes;
  }

  static Bytes read(TarReader& reader, const Member& member) {
    while (reader.entries_read() < member.entry)
      if (!reader.next()) fail("the archive changed while it was being read");
    return reader.read(member.size);
  }

  [[nodiscard]] Bytes load_neighbour(std::size_t index) const override {
    const Member& member = members_[index];
    if (member.held) return *member.held;
    // This takes a pass of its own, so it counts against the limits.
    TarReader reader(part_, [this, spent = std::uint64_t{0}](std::uint64_t total) mutable {
      part_.place.spend_allowance(total - std::exchange(spent, total));
    });
    return read(reader, member);
  }

  Part part_;
  std::vector<Member> members_;
  std::vector<Entry> links_;
  std::uint64_t held_ = 0;
  std::uint64_t largest_held_ = 0;

  std::mutex mutex_;
  std::vector<std::packaged_task<Bytes()>> turns_;
  std::size_t next_turn_ = 0;
  std::unique_ptr<TarReader> second_pass_;
};

}  // namespace

void open_tar(const Part& part, Contents& contents) {
  const auto tar = std::make_shared<Tar>(part);
  try {
    tar->list_members();
  } catch (const InputError& error) {
    contents.errors.emplace_back(error.what());
  }
  if (part.place.allowance->bytes >= 0) Tar::add_parts(tar, contents);
}

}  // namespace gfxocc
